! Tasks and their clauses, and `taskloop`. flang 22 cannot compile them for AMD.
! compile: -fopenmp-version=52
! needs: nvidia
program fortran_task
  use omp_lib
  implicit none
  integer, parameter :: n = 100
  integer :: a(n), i, j, k, first, second, none, steps(40)
  integer(omp_event_handle_kind) :: event

  a = 0
  none = command_argument_count()
  !$omp target parallel map(a)
  !$omp single
  !$omp taskloop grainsize(7) shared(a)
  do i = 1, n
    a(i) = a(i) + 1
  end do
  !$omp taskloop num_tasks(3) nogroup shared(a)
  do i = n, 1, -2
    a(i) = a(i) + 1
  end do
  !$omp taskloop shared(a)
  do i = 1, none
    a(i) = -1
  end do
  !$omp end single
  !$omp end target parallel
  if (any(a(1::2) /= 1) .or. any(a(2::2) /= 2)) error stop 'an iteration did not run exactly once'

  !$omp target map(j)
  !$omp taskloop lastprivate(j) num_tasks(3)
  do i = 1, n
    j = i
  end do
  !$omp end target
  if (j /= n) error stop 'lastprivate'

  k = none + 2
  a = 0
  steps = [(i, i = 1, 40)]
  !$omp target map(a)
  !$omp taskloop firstprivate(k, steps) num_tasks(3) shared(a)
  do i = 1, n
    a(i) = k + i + sum(steps) - 820
  end do
  !$omp end target
  if (any(a /= [(2 + i, i = 1, n)])) error stop 'firstprivate'

  ! Each iteration makes a descriptor, and they must not pile up on the stack.
  !$omp target map(from: j)
  !$omp taskloop firstprivate(steps) num_tasks(1) shared(j)
  do i = 1, 5000
    j = sum(steps)
  end do
  !$omp end target
  if (j /= 820) error stop 'a long taskloop'

  !$omp target parallel map(from: first, second)
  !$omp single
  !$omp taskgroup
  !$omp task shared(first) depend(out: first) firstprivate(k) priority(1) untied mergeable final(k > 1)
  first = k
  !$omp end task
  !$omp task shared(first, second) depend(in: first) if(k > 3)
  second = first + 1
  !$omp end task
  !$omp taskyield
  !$omp end taskgroup
  !$omp end single
  !$omp end target parallel
  if (first /= 2 .or. second /= 3) error stop 'dependent tasks'

  !$omp target map(first)
  !$omp task detach(event) shared(first)
  first = 7
  !$omp end task
  call omp_fulfill_event(event)
  !$omp taskwait
  !$omp end target
  if (first /= 7) error stop 'a detached task'
  print '(a)', 'PASS'
end program

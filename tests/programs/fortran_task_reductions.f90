! The reductions of tasks, which flang has from release 23.
! needs: llvm-23
! needs: nvidia
program fortran_task_reductions
  implicit none
  integer :: by_loop, by_group, near, i

  by_loop = 1; by_group = 2; near = 0
  !$omp target parallel num_threads(3) map(by_loop, by_group, near)
  !$omp single
  !$omp taskloop reduction(+: by_loop) num_tasks(7)
  do i = 1, 100
    by_loop = by_loop + i
  end do
  !$omp taskgroup task_reduction(+: by_group)
  do i = 1, 10
    !$omp task in_reduction(+: by_group) firstprivate(i)
    by_group = by_group + i
    !$omp end task
  end do
  !$omp end taskgroup
  !$omp task affinity(near) shared(near)
  near = 3
  !$omp end task
  !$omp end single
  !$omp end target parallel
  if (by_loop /= 5051) error stop 'taskloop reduction'
  if (by_group /= 57) error stop 'task_reduction'
  if (near /= 3) error stop 'affinity'
  print '(a)', 'PASS'
end

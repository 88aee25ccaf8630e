! Each construct and clause that flang accepts in a target region, but for those of the other programs.
! compile: -fopenmp-version=52
! unchecked: it reads a stale copy on purpose, and has `critical` across teams
module routines
  implicit none
contains
  subroutine double_with_release(s)
    !$omp declare target
    integer :: s
    !$omp atomic update release
    s = s * 2
  end subroutine

  subroutine fill_with_linear(a)
    !$omp declare target
    integer :: a(:), i, j, step
    !$omp parallel do private(step)
    do j = 0, 1
      step = 0
      !$omp parallel num_threads(1)
      !$omp simd linear(step: 2)
      do i = 1, 4
        a(4 * j + i) = step
        step = step + 2
      end do
      !$omp end parallel
    end do
  end subroutine
end module

program fortran_constructs
  use routines
  use omp_lib
  implicit none
  integer, parameter :: n = 100
  integer :: two
  logical :: has_failed = .false.

  two = 2 + command_argument_count()
  call test_parallel_if
  call test_num_threads_kind
  call test_private_firstprivate
  call test_target_private
  call test_teams_clauses
  call test_target_thread_limit
  call test_single
  call test_workshare
  call test_masked
  call test_sections_lastprivate
  call test_critical_and_flush
  call test_atomics
  call test_atomic_complex
  call test_atomic_release
  call test_nested_linear
  call test_cancel
  call test_cancel_parallel
  call test_simd_clauses
  call test_simd_collapse
  call test_do_order
  call test_do_lastprivate_collapse
  call test_distribute_simd
  call test_teams_loop
  call test_loop_bind
  call test_tile
  call test_unroll
  call test_combined_order
  call test_target_nowait
  call test_defaultmap
  call test_has_device_addr
  call test_always_present
  call test_device_num
  call test_udr
  call test_reduction_section
  call test_reduction_element
  call test_reduction_types
  call test_teams_two_loops
  call test_parallel_masked
  call test_do_concurrent_inside
  call test_sequential_var
  call test_small_loop_var
  call test_huge_bounds
  call test_implicit_tofrom
  call test_in_routine
  call test_loop_binding
  if (has_failed) error stop 1
  print '(a)', 'PASS'

contains
  subroutine check(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) print '(2a)', 'wrong: ', what
    has_failed = has_failed .or. .not. holds
  end subroutine

  subroutine test_parallel_if
    integer :: k, s, t
    s = 0; t = 0; k = two
    !$omp target map(s,t)
    !$omp parallel if(k > 5) reduction(+:s)
    s = s + 1
    !$omp end parallel
    !$omp parallel if(k < 5) num_threads(3_8) proc_bind(close) default(none) reduction(+:t)
    t = t + 1
    !$omp end parallel
    !$omp end target
    call check(s == 1 .and. t == 3, 'parallel if')
  end subroutine

  subroutine test_num_threads_kind
    integer :: k, t
    t = 0; k = two
    !$omp target parallel num_threads(int(k + 1, 2)) reduction(+:t)
    t = t + 1
    !$omp end target parallel
    call check(t == 3, 'num_threads of another kind')
  end subroutine

  subroutine test_private_firstprivate
    integer :: a(n), j, k, s
    a = 0; s = 0; j = 0; k = two
    a = 4
    !$omp target parallel num_threads(5) firstprivate(a, k) private(j) reduction(+:s)
    j = omp_get_thread_num(); a(1) = a(1) + j; k = k + 1
    !$omp barrier
    s = s + a(1) + k
    !$omp end target parallel
    call check(s == 45 .and. k == 2 .and. a(1) == 4, 'private firstprivate')
  end subroutine

  subroutine test_target_private
    integer :: j, k, s
    s = 0; j = 0; k = two
    !$omp target private(j) firstprivate(k) map(s)
    j = 3; k = k + j; s = k
    !$omp end target
    call check(s == 5 .and. k == 2, 'target private')
  end subroutine

  subroutine test_teams_clauses
    integer :: a(n), j, k
    a = 0; j = 0; k = two
    !$omp target teams num_teams(2:3) thread_limit(k * 8) firstprivate(k) private(j) default(shared) map(a)
    j = omp_get_team_num() + 1; k = k + j
    !$omp parallel
    !$omp masked
    a(j) = k + 100 * omp_get_num_threads()
    !$omp end masked
    !$omp end parallel
    !$omp end target teams
    call check(mod(a(1), 100) == 3 .and. mod(a(2), 100) == 4 .and. a(1) < 1700 .and. a(4) == 0, 'teams clauses')
  end subroutine

  subroutine test_target_thread_limit
    integer :: k, s
    s = 0; k = two
    !$omp target thread_limit(k * 4) map(s)
    !$omp parallel reduction(+:s)
    s = s + 1
    !$omp end parallel
    !$omp end target
    call check(s >= 1 .and. s <= 8, 'target thread limit')
  end subroutine

  subroutine test_single
    integer :: j, k, s
    s = 0; k = two
    !$omp target parallel num_threads(40) map(j) reduction(+:s)
    !$omp single firstprivate(k)
    j = k + 1
    !$omp end single
    s = s + j
    !$omp end target parallel
    call check(s == 120, 'single')
  end subroutine

  ! One thread finds the sum, and flang has it broadcast the temporary.
  subroutine test_workshare
    integer :: a(n), s
    a = two
    !$omp target parallel map(a, s)
    !$omp workshare
    a = a + sum(a) * 2
    s = maxval(a)
    !$omp end workshare
    !$omp end target parallel
    call check(all(a == 402) .and. s == 402, 'workshare')
  end subroutine

  subroutine test_masked
    integer :: k, s
    s = 0; k = two
    !$omp target parallel num_threads(8) map(s)
    !$omp masked filter(k + 1)
    s = omp_get_thread_num()
    !$omp end masked
    !$omp end target parallel
    call check(s == 3, 'masked')
  end subroutine

  subroutine test_sections_lastprivate
    integer :: j, k, s, t
    s = 0; t = 0; j = 0; k = two
    !$omp target parallel map(s,t,j)
    !$omp sections lastprivate(j) reduction(+:s) firstprivate(k)
    j = 1; s = s + 1
    !$omp section
    j = 2 + k; s = s + 2
    !$omp end sections
    !$omp single
    t = j
    !$omp end single nowait
    !$omp end target parallel
    call check(s == 3 .and. t == 4, 'sections lastprivate')
  end subroutine

  subroutine test_critical_and_flush
    integer :: i, s
    s = 0
    !$omp target teams distribute parallel do map(s)
    do i = 1, n
      !$omp critical (named) hint(omp_sync_hint_contended)
      s = s + 1
      !$omp end critical (named)
      !$omp flush (s)
    end do
    call check(s == n, 'critical flush')
  end subroutine

  subroutine test_atomics
    integer :: a(n), i, j, s, t
    real :: x
    a = 0; s = 0; t = 0; j = 0
    x = 0
    !$omp target teams distribute parallel do map(s,t,x,a) private(j)
    do i = 1, n
      !$omp atomic update seq_cst
      s = max(s, i)
      !$omp atomic capture acq_rel
      j = t
      t = t + 1
      !$omp end atomic
      !$omp atomic write release
      a(j + 1) = 1
      !$omp atomic read acquire
      j = s
      !$omp atomic
      x = x - 0.5
    end do
    call check(s == n .and. all(a == 1) .and. x == -n / 2, 'atomics')
  end subroutine

  subroutine test_atomic_release
    integer :: i, s
    s = 1
    !$omp target parallel do map(s)
    do i = 1, 10
      !$omp atomic update release
      s = s * 2
    end do
    call check(s == 1024, 'atomic release')
  end subroutine

  subroutine test_in_routine
    integer :: s, a(8)
    s = 3
    !$omp target map(s, a)
    call double_with_release(s)
    call fill_with_linear(a)
    !$omp end target
    call check(s == 6 .and. all(a == [0, 2, 4, 6, 0, 2, 4, 6]), 'release and linear in a routine')
  end subroutine

  subroutine test_loop_binding
    integer :: a(n), i, round, k, s
    a = 0; s = 0; k = two
    !$omp target teams num_teams(3) map(a)
    if (k > 0) then
      !$omp loop
      do i = 1, n
        a(i) = a(i) + 1
      end do
    end if
    !$omp end target teams
    !$omp target parallel map(a, s)
    do round = 1, k
      !$omp loop reduction(+: s)
      do i = 1, n
        a(i) = a(i) + 1
        s = s + 1
      end do
    end do
    !$omp end target parallel
    call check(all(a == 3) .and. s == 2 * n, 'loop in a branch and in a loop')
  end subroutine

  subroutine test_nested_linear
    integer :: a(n), i, j, step
    !$omp target parallel do private(step) map(from: a)
    do j = 1, n
      step = j
      !$omp parallel do linear(step)
      do i = 1, 3
        step = step + 1
      end do
      a(j) = step
    end do
    call check(all(a == [(j + 3, j = 1, n)]), 'nested linear')
  end subroutine

  subroutine test_atomic_complex
    integer :: i
    complex :: z
    z = 0
    !$omp target parallel do map(z)
    do i = 1, n
      !$omp atomic
      z = z + (1, 2)
    end do
    call check(z == n * (1, 2), 'atomic complex')
  end subroutine

  subroutine test_cancel
    integer :: a(n), i
    a = 0
    !$omp target parallel map(a)
    !$omp do
    do i = 1, n
      !$omp cancel do if(i == 3)
      !$omp cancellation point do
      a(i) = 1
    end do
    !$omp end target parallel
    call check(all(a == 1), 'cancel')
  end subroutine

  subroutine test_cancel_parallel
    integer :: s
    s = 0
    !$omp target map(s)
    !$omp parallel num_threads(4) shared(s)
    !$omp cancel parallel
    !$omp sections
    !$omp cancel sections
    s = 1
    !$omp end sections
    !$omp end parallel
    !$omp end target
    call check(s == 1, 'cancel parallel')
  end subroutine

  subroutine test_simd_clauses
    integer :: a(n), i, k, s, last
    a = 0; s = 0; k = two
    !$omp target simd safelen(8) simdlen(4) if(simd: k > 1) nontemporal(a) reduction(+:s) lastprivate(last) map(a)
    do i = 1, n
      a(i) = i; s = s + 1; last = i
    end do
    call check(s == n .and. last == n .and. a(5) == 5, 'simd clauses')
  end subroutine

  subroutine test_simd_collapse
    integer :: i, j, s
    s = 0; j = 0
    !$omp target map(s,i,j)
    !$omp simd collapse(2) reduction(+:s)
    do j = 1, 3
      do i = 1, 4
        s = s + 1
      end do
    end do
    !$omp end target
    call check(s == 12 .and. i == 5 .and. j == 4, 'simd collapse')
  end subroutine

  subroutine test_do_order
    integer :: a(n), i
    a = 0
    !$omp target parallel do order(concurrent) map(a)
    do i = 1, n
      a(i) = 1
    end do
    call check(all(a == 1), 'do order')
  end subroutine

  subroutine test_do_lastprivate_collapse
    integer :: i, j, s
    s = 0; j = 0
    !$omp target parallel do collapse(2) lastprivate(i, j, s) map(i, j, s)
    do j = 1, 3
      do i = 10, 1, -3
        s = i * j
      end do
    end do
    call check(s == 3 .and. i == -2 .and. j == 4, 'do lastprivate collapse')
  end subroutine

  subroutine test_distribute_simd
    integer :: i, j, k, s
    s = 0; j = 0; k = two
    !$omp target teams distribute simd reduction(+:s) firstprivate(k) collapse(2)
    do j = 1, 3
      do i = 1, n
        s = s + k
      end do
    end do
    call check(s == 6 * n, 'distribute simd')
  end subroutine

  subroutine test_teams_loop
    integer :: a(n), i, j, s
    a = 0; s = 0; j = 0
    !$omp target teams loop reduction(+:s) map(a)
    do j = 1, 4
      !$omp loop bind(parallel)
      do i = j, n, 4
        a(i) = 1
      end do
      s = s + 1
    end do
    call check(s == 4 .and. all(a == 1), 'teams loop')
  end subroutine

  subroutine test_loop_bind
    integer :: a(n), i, s
    a = 0; s = 0
    !$omp target parallel num_threads(5) map(s,i,a)
    !$omp loop reduction(+:s)
    do i = 1, n
      s = s + 1
    end do
    !$omp end target parallel
    call check(s == n, 'loop bind')
  end subroutine

  subroutine test_tile
    integer :: a(n), i, j
    a = 0; j = 0
    !$omp target map(a)
    !$omp tile sizes(3, 4)
    do j = 0, 9
      do i = 1, 10
        a(10 * j + i) = a(10 * j + i) + 1
      end do
    end do
    !$omp end target
    call check(all(a == 1), 'tile')
  end subroutine

  subroutine test_unroll
    integer :: a(n), i
    a = 0
    !$omp target map(a)
    !$omp unroll
    do i = 1, n
      a(i) = a(i) + 1
    end do
    !$omp end target
    call check(all(a == 1), 'unroll')
  end subroutine

  subroutine test_combined_order
    integer :: a(n), i
    a = 0
    !$omp target teams distribute parallel do order(concurrent) map(a)
    do i = 1, n
      a(i) = 2
    end do
    call check(all(a == 2), 'combined order')
  end subroutine

  subroutine test_target_nowait
    integer :: a(n), k
    a = 0; k = two
    !$omp target nowait depend(out: a) map(a) device(0) if(k > 1)
    a(1) = 1
    !$omp end target
    !$omp target nowait depend(inout: a) map(a)
    a(2) = a(1) + 1
    !$omp end target
    !$omp taskwait
    call check(a(2) == 2, 'target nowait')
  end subroutine

  subroutine test_defaultmap
    integer :: a(n), s
    a = 0; s = 0
    !$omp target defaultmap(tofrom: scalar)
    s = 1
    !$omp end target
    !$omp target defaultmap(to: aggregate)
    a(1) = 1
    !$omp end target
    call check(s == 1 .and. a(1) == 0, 'defaultmap')
  end subroutine

  subroutine test_has_device_addr
    integer :: a(n)
    a = 0
    !$omp target data map(a)
    !$omp target data use_device_addr(a)
    !$omp target has_device_addr(a)
    a(1) = 1
    !$omp end target
    !$omp end target data
    !$omp end target data
    call check(a(1) == 1, 'has device addr')
  end subroutine

  subroutine test_always_present
    integer :: a(n)
    a = 0
    !$omp target enter data map(to: a)
    a(1) = 5
    !$omp target map(always, present, close, tofrom: a)
    a(2) = a(1)
    !$omp end target
    !$omp target exit data map(delete: a)
    call check(a(2) == 5, 'always present')
  end subroutine

  subroutine test_device_num
    integer :: s
    s = 0
    !$omp target device(device_num: 0) map(s)
    s = 1
    !$omp end target
    call check(s == 1, 'device_num')
  end subroutine

  subroutine test_udr
    integer :: i, s
    s = 0
    block
      !$omp declare reduction(plus: integer: omp_out = omp_out + omp_in) initializer(omp_priv = 0)
      !$omp target teams distribute parallel do reduction(plus: s)
      do i = 1, n
        s = s + 1
      end do
    end block
    call check(s == n, 'udr')
  end subroutine

  subroutine test_reduction_section
    integer :: a(n), i
    a = 0
    !$omp target teams distribute parallel do reduction(+: a(2:3))
    do i = 1, n
      a(2) = a(2) + 1
    end do
    call check(a(2) == n, 'reduction section')
  end subroutine

  subroutine test_reduction_element
    integer :: a(n), i
    a = 0
    !$omp target teams distribute parallel do reduction(+: a(2))
    do i = 1, n
      a(2) = a(2) + 1
    end do
    call check(a(2) == n, 'reduction element')
  end subroutine

  subroutine test_reduction_types
    integer :: i
    integer(1) :: b
    real :: x
    complex :: z
    logical :: l
    x = 1; z = 0; l = .true.; b = 0
    !$omp target teams distribute parallel do reduction(*: x) reduction(+: z) reduction(.and.: l) reduction(ior: b)
    do i = 1, n
      if (i < 4) x = x * 2
      z = z + (1, 1); l = l .and. i /= 50; b = ior(b, int(mod(i, 4), 1))
    end do
    call check(x == 8 .and. z == n * (1, 1) .and. .not. l .and. b == 3, 'reduction types')
  end subroutine

  subroutine test_teams_two_loops
    integer :: a(n), i, j, s
    a = 0; s = 0; j = 0
    !$omp target teams num_teams(3) reduction(+: s) map(a)
    !$omp distribute parallel do
    do i = 1, n
      a(i) = 1
    end do
    do j = 1, 2
      !$omp distribute parallel do reduction(+: s)
      do i = 1, n
        s = s + 1
      end do
    end do
    !$omp end target teams
    call check(s == 2 * n .and. all(a == 1), 'teams two loops')
  end subroutine

  subroutine test_parallel_masked
    integer :: s
    s = 0
    !$omp target map(s)
    !$omp parallel masked
    s = s + 1
    !$omp end parallel masked
    !$omp end target
    call check(s == 1, 'parallel masked')
  end subroutine

  subroutine test_do_concurrent_inside
    integer :: a(n), i, j
    a = 0; j = 0
    !$omp target teams distribute parallel do map(a)
    do j = 0, 9
      do concurrent (i = 1:10)
        a(10 * j + i) = 1
      end do
    end do
    call check(all(a == 1), 'do concurrent inside')
  end subroutine

  subroutine test_sequential_var
    integer :: a(n), i, j
    a = 0; j = 0
    !$omp target teams distribute parallel do map(a)
    do j = 0, 9
      do i = 1, 10
        !$omp atomic
        a(10 * j + i) = a(10 * j + i) + 1
      end do
    end do
    call check(all(a == 1), 'sequential var')
  end subroutine

  subroutine test_small_loop_var
    integer :: a(n)
    integer(1) :: b
    a = 0
    !$omp target parallel do map(a) schedule(dynamic)
    do b = 1, 100
      a(b) = a(b) + 1
    end do
    call check(all(a == 1), 'small loop var')
  end subroutine

  subroutine test_huge_bounds
    integer :: i, s
    s = 0
    !$omp target parallel do map(s) reduction(+:s)
    do i = -huge(1), huge(1), huge(1) / 2
      s = s + 1
    end do
    call check(s == 5, 'huge bounds')
  end subroutine

  subroutine test_implicit_tofrom
    integer :: i, last, step
    last = 0; step = 1
    !$omp target parallel do lastprivate(last) linear(step: 2)
    do i = 1, n
      last = i + step
      step = step + 2
    end do
    call check(last == 3 * n - 1 .and. step == 2 * n + 1, 'implicit tofrom')
  end subroutine
end program

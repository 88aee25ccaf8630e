! Who runs which iteration under `schedule`, `dist_schedule` and `ordered`, and the barrier after a loop.
! compile: -fopenmp-version=52
! also: virtual32.cc.O2g
program fortran_schedules
  use omp_lib
  implicit none
  integer, parameter :: n = 300
  integer :: thread(n), team(n), hits(n), order(n), threads, teams, next, i, j, k, chunk
  integer(8) :: wide, total

  chunk = 7
  call reset
  !$omp target parallel num_threads(40) map(thread, hits, threads)
  !$omp do schedule(static, chunk)
  do i = 1, n
    thread(i) = omp_get_thread_num()
    hits(i) = hits(i) + 1
    if (i == 1) threads = omp_get_num_threads()
  end do
  !$omp end target parallel
  call check(all(thread == [(mod(i / 7, threads), i = 0, n - 1)]), 'static with a chunk')

  !$omp target parallel do num_threads(40) schedule(static) map(thread, hits, threads)
  do i = n, 1, -1
    thread(n + 1 - i) = omp_get_thread_num()
    hits(i) = hits(i) + 1
    if (i == 1) threads = omp_get_num_threads()
  end do
  call check(is_in_blocks(thread, threads), 'static, counting down')

  !$omp target parallel do num_threads(33) schedule(dynamic, 5) collapse(2) map(thread, hits)
  do j = 0, 19
    do i = 30, 2, -2
      thread(15 * j + 16 - i / 2) = omp_get_thread_num()
      hits(15 * j + i / 2) = hits(15 * j + i / 2) + 1
    end do
  end do
  call check(all(thread == [(thread(i / 5 * 5 + 1), i = 0, n - 1)]), 'dynamic and collapsed')

  total = 1
  !$omp target parallel do schedule(monotonic: guided, 4) reduction(+: total) map(thread, hits)
  do wide = 1, n
    thread(wide) = omp_get_thread_num()
    hits(wide) = hits(wide) + 1
    total = total + wide
  end do
  call check(all(thread(:4) == thread(1)) .and. total == 1 + n * (n + 1) / 2, 'guided')

  !$omp target map(thread, hits, threads)
  call omp_set_schedule(omp_sched_static, 3)
  !$omp parallel do schedule(runtime)
  do i = 1, n
    thread(i) = omp_get_thread_num()
    hits(i) = hits(i) + 1
    if (i == 1) threads = omp_get_num_threads()
  end do
  !$omp end target
  call check(all(thread == [(mod(i / 3, threads), i = 0, n - 1)]), 'runtime')

  !$omp target teams distribute num_teams(4) dist_schedule(static, chunk) map(team, hits, teams)
  do i = 1, n
    team(i) = omp_get_team_num()
    hits(i) = hits(i) + 1
    if (i == 1) teams = omp_get_num_teams()
  end do
  call check(all(team == [(mod(i / 7, teams), i = 0, n - 1)]), 'dist_schedule with a chunk')

  !$omp target teams distribute parallel do num_teams(7) dist_schedule(static) map(team, hits, teams)
  do i = 1, n
    team(i) = omp_get_team_num()
    hits(i) = hits(i) + 1
    if (i == 1) teams = omp_get_num_teams()
  end do
  call check(is_in_blocks(team, teams), 'dist_schedule without a chunk')

  !$omp target teams distribute parallel do simd num_teams(2) num_threads(4) &
  !$omp dist_schedule(static, 50) schedule(static, 3) map(team, thread, hits)
  do i = 1, n
    team(i) = omp_get_team_num() - mod((i - 1) / 50, omp_get_num_teams())
    thread(i) = omp_get_thread_num() - mod(mod(i - 1, 50) / 3, omp_get_num_threads())
    hits(i) = hits(i) + 1
  end do
  call check(all(team == 0 .and. thread == 0), 'both schedules')

  total = 0
  !$omp target teams distribute parallel do num_teams(2) dist_schedule(static, 40) schedule(dynamic, 2) &
  !$omp reduction(+: total) map(hits)
  do i = 1, n
    hits(i) = hits(i) + 1
    total = total + 1
  end do
  call check(total == n, 'dynamic within chunks of teams')

  do k = 0, 1
    !$omp target teams distribute parallel do schedule(static, huge(1)) map(hits)
    do i = 1, n * k
      hits(i) = hits(i) + 1
    end do
  end do
  call check(.true., 'no iterations, and a huge chunk')

  next = 0
  !$omp target parallel do ordered map(next, order, hits)
  do i = 1, n
    hits(i) = hits(i) + 1
    !$omp ordered
    next = next + 1
    order(next) = i
    !$omp end ordered
  end do
  call check(all(order == [(i, i = 1, n)]), 'ordered')

  ! The counter is the kernel's own, and the region is in a procedure.
  next = 0
  order = 0
  !$omp target parallel do ordered schedule(dynamic, 3) num_threads(70) map(order, hits)
  do i = 1, n
    hits(i) = hits(i) + 1
    if (mod(i, 2) == 0) call append(order, next, i)
  end do
  call check(all(order(:n / 2) == [(i, i = 2, n, 2)]), 'ordered, dynamic and orphaned')

  !$omp target parallel map(order, hits, team)
  !$omp do
  do i = 1, n
    order(i) = -i
  end do
  !$omp do schedule(dynamic)
  do i = 1, n
    team(i) = order(n + 1 - i)
  end do
  call count_if_reversed(team, hits)
  !$omp end target parallel
  call check(.true., 'the barrier after a loop')

  !$omp target parallel map(order, hits, team)
  !$omp workshare
  order = 2
  hits = order(n:1:-1) - 1
  !$omp end workshare
  !$omp end target parallel
  call check(.true., 'workshare')

  k = 10
  j = 0
  !$omp target parallel map(order, hits, k, j)
  !$omp do linear(k: 2) lastprivate(j) schedule(static, 9)
  do i = 1, n
    order(i) = k
    hits(i) = hits(i) + 1
    j = i
    k = k + 2
  end do
  !$omp end target parallel
  call check(all(order == [(8 + 2 * i, i = 1, n)]) .and. k == 10 + 2 * n .and. j == n, 'linear and lastprivate')

  k = 0
  !$omp target map(order, hits, k, j, next)
  !$omp simd linear(k: 3)
  do i = 1, n
    order(i) = k
    k = k + 3
  end do
  j = i
  !$omp loop
  do i = 1, 2 * n, 2
    hits(i / 2 + 1) = 1
  end do
  next = i
  !$omp end target
  call check(all(order == [(3 * i, i = 0, n - 1)]) .and. k == 3 * n, 'linear in simd')
  if (j /= n + 1 .or. next /= 2 * n + 1) error stop 'the last value of the variable of simd or loop'
  print '(a)', 'PASS'

contains
  subroutine reset
    hits = 0
    thread = -1
    team = -1
  end subroutine

  subroutine check(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds .or. any(hits /= 1)) error stop what
    call reset
  end subroutine

  ! Whether each owner has one run of iterations, and the runs differ by one at most.
  logical function is_in_blocks(owner, owners)
    integer, intent(in) :: owner(n), owners
    integer :: sizes(owners), rank
    sizes = [(count(owner == rank), rank = 0, owners - 1)]
    is_in_blocks = all(owner(2:) >= owner(:n - 1)) .and. maxval(sizes) - minval(sizes) <= 1
  end function

  subroutine append(list, length, item)
    !$omp declare target
    integer :: list(n), length, item
    !$omp ordered
    length = length + 1
    list(length) = item
    !$omp end ordered
  end subroutine

  subroutine count_if_reversed(values, counts)
    !$omp declare target
    integer :: values(n), counts(n), index
    !$omp do
    do index = 1, n
      if (values(n + 1 - index) == -index) counts(index) = counts(index) + 1
    end do
  end subroutine
end program

! Reductions of arrays and allocatables on each construct.
! compile: -fopenmp-version=52
! also: virtual32.cc.O2g
program fortran_reductions
  implicit none
  integer, parameter :: n = 400
  integer :: bins(8), grid(0:2, -1:0), values(n), i, j, total
  integer(1) :: tiny(3)
  real(8) :: peaks(4), product(2)
  complex(8) :: waves(2)
  complex(4) :: turns(2)
  logical :: seen(5)
  integer, allocatable :: held

  bins = 1
  total = 2
  peaks = 0
  waves = (1, 1)
  !$omp target teams distribute parallel do reduction(+: bins, total, waves) reduction(max: peaks)
  do i = 0, n - 1
    bins(mod(i, 8) + 1) = bins(mod(i, 8) + 1) + 1
    total = total + 1
    peaks(mod(i, 4) + 1) = max(peaks(mod(i, 4) + 1), real(i, 8))
    waves(mod(i, 2) + 1) = waves(mod(i, 2) + 1) + (1, 2)
  end do
  if (any(bins /= 51) .or. total /= n + 2) error stop 'sum over the grid'
  if (any(peaks /= [396, 397, 398, 399]) .or. any(waves /= (201, 401))) error stop 'max or complex over the grid'

  grid = 0
  seen = .false.
  !$omp target teams distribute parallel do simd schedule(static, 3) reduction(+: grid) reduction(.or.: seen)
  do i = 0, 59
    grid(mod(i, 3), -mod(i, 2)) = grid(mod(i, 3), -mod(i, 2)) + 1
    seen(mod(i, 3) + 1) = seen(mod(i, 3) + 1) .or. i > 50
  end do
  if (any(grid /= 10) .or. count(seen) /= 3) error stop 'two dimensions, or logicals'

  bins = 0
  !$omp target teams distribute num_teams(3) reduction(+: bins)
  do j = 1, 5
    bins(1) = bins(1) + 1000
    !$omp parallel do reduction(+: bins)
    do i = 0, 79
      bins(mod(i, 8) + 1) = bins(mod(i, 8) + 1) + 1
    end do
  end do
  if (bins(1) /= 5050 .or. any(bins(2:) /= 50)) error stop 'teams, then threads'

  ! A thread that added to the shared array would see its 100.
  bins = 100
  !$omp target parallel do simd num_threads(37) reduction(+: bins) map(bins, values)
  do i = 1, 80
    values(i) = bins(8)
    bins(mod(i, 4) + 1) = bins(mod(i, 4) + 1) + 1
  end do
  if (any(bins(:4) /= 120) .or. any(values(:80) /= 0)) error stop 'do simd'

  product = 1
  turns = (1, 0)
  tiny = 0
  bins = 0
  values = 0
  !$omp target parallel num_threads(37) map(product, turns, values) reduction(ieor: tiny) map(bins)
  !$omp do reduction(*: product, turns)
  do i = 1, 10
    product(mod(i, 2) + 1) = product(mod(i, 2) + 1) * 2
    turns(1) = turns(1) * (0, 1)
    tiny(2) = ieor(tiny(2), int(i, 1))
  end do
  !$omp sections reduction(+: bins)
  bins(1) = bins(1) + int(product(1))
  !$omp section
  bins(1) = bins(1) + int(product(2))
  !$omp end sections
  !$omp do
  do i = 1, n
    values(i) = bins(1)
  end do
  !$omp end target parallel
  if (any(values /= 64) .or. any(turns /= [(-1, 0), (1, 0)]) .or. any(tiny /= [0, 11, 0])) error stop 'within a team'

  ! The nested region's one thread reduces into an array on its own stack.
  !$omp target teams distribute parallel do private(bins) map(from: values)
  do j = 1, n
    bins = j
    !$omp parallel do reduction(+: bins)
    do i = 1, 8
      bins(i) = bins(i) + i
    end do
    values(j) = bins(3) + bins(8)
  end do
  if (any(values /= [(2 * j + 11, j = 1, n)])) error stop 'nested'

  total = 0
  !$omp target teams distribute parallel do if(parallel: values(1) < 0) reduction(+: total)
  do i = 1, n
    total = total + 1
  end do
  if (total /= n) error stop 'a region of one thread'

  allocate (held, source=3)
  !$omp target teams distribute parallel do reduction(+: held)
  do i = 1, n
    held = held + 1
  end do
  if (held /= n + 3) error stop 'an allocatable'

  print '(a)', 'PASS'
end program

! flang's loop entry points in SPMD and generic kernels, with reductions and maths.
program fortran_loops
  use omp_lib
  implicit none
  integer, parameter :: n = 1500
  integer, parameter :: trips(5) = [0, 1, 33, 129, n]
  integer :: hits(n), i, j, k, m, most
  integer(8) :: wide, total
  real(8) :: wave(n), norm

  do k = 1, size(trips)
    m = trips(k)
    hits = 0
    !$omp target teams distribute parallel do map(hits)
    do i = 1, m
      hits(i) = hits(i) + 1
    end do
    !$omp target teams distribute num_teams(7) map(hits)
    do wide = int(m, 8), 1_8, -1_8
      hits(wide) = hits(wide) + 10
    end do
    !$omp target parallel do num_threads(33) map(hits)
    do i = 1, m
      hits(i) = hits(i) + 100
    end do
    !$omp target teams distribute num_teams(3) map(hits)
    do j = 0, m - 1, 100
      !$omp parallel do
      do i = j + 1, min(j + 100, m)
        hits(i) = hits(i) + 1000
      end do
    end do
    if (any(hits(:m) /= 1111) .or. any(hits(m + 1:) /= 0)) error stop 'an iteration did not run exactly once'

    total = 5
    most = -1
    !$omp target teams distribute parallel do reduction(+:total) reduction(max:most)
    do i = 1, m
      total = total + i
      most = max(most, i)
    end do
    if (total /= 5 + m * (m + 1) / 2) error stop 'wrong sum across teams'
    if (most /= merge(m, -1, m > 0)) error stop 'wrong maximum across teams'
  end do

  norm = 0
  !$omp target teams distribute parallel do collapse(2) reduction(+:norm) map(from:wave)
  do j = 0, 14
    do i = 1, 100
      wave(j * 100 + i) = sin(real(j * 100 + i, 8))
      norm = norm + wave(j * 100 + i)**2 + cos(real(j * 100 + i, 8))**2
    end do
  end do
  if (abs(norm - n) > 1d-9) error stop 'wrong sum of squares'
  if (abs(wave(n) - sin(real(n, 8))) > 1d-12) error stop 'wrong sine'
  print '(a)', 'PASS'
end program

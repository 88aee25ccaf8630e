! Serial code around parallel regions runs once for each team, and shares its variables with them.
module procedures
contains
  ! The threads of these regions write the procedure's own variables.
  subroutine last_square(n, found)
    !$omp declare target
    integer :: n, found, last, i
    last = 0
    !$omp parallel do lastprivate(last) num_threads(8)
    do i = 1, n
      last = i * n
    end do
    found = found + last
  end subroutine

  subroutine last_of_automatic(n, found)
    !$omp declare target
    integer :: n, found, i
    if (n == 0) return
    block
      integer :: cells(n)
      !$omp parallel do num_threads(8)
      do i = 1, n
        cells(i) = 2 * i
      end do
      found = found + cells(n)
    end block
  end subroutine
end module

program fortran_serial_code
  use procedures
  use omp_lib
  implicit none
  integer, parameter :: n = 300, rows = 7, large = 13000
  real(8) :: a(n, rows), sums(rows), s, total
  integer :: visits(rows), threads(rows), row(n), table(large), i, j, step

  a = reshape([(real(i, 8), i = 1, n * rows)], shape(a))
  visits = 0
  !$omp target teams distribute private(s) map(to:a) map(from:sums) map(visits)
  do j = 1, rows
    s = 0
    !$omp parallel do reduction(+:s)
    do i = 1, n
      s = s + a(i, j)
    end do
    sums(j) = s
    visits(j) = visits(j) + 1
  end do
  if (any(sums /= sum(a, 1))) error stop 'the serial code did not get the result of the region'
  if (any(visits /= 1)) error stop 'the serial code did not run once'

  total = 1
  !$omp target teams distribute private(s) reduction(+:total) num_teams(3) map(to:a)
  do j = 1, rows
    s = 0
    !$omp parallel do reduction(max:s)
    do i = 1, n
      s = max(s, a(i, j))
    end do
    total = total + s
  end do
  if (total /= 1 + sum(a(n, :))) error stop 'wrong sum of maxima across teams'

  step = 3
  !$omp target teams distribute private(row, s) map(from:sums, threads)
  do j = 1, rows
    !$omp parallel do
    do i = 1, n
      row(i) = step * i + j
    end do
    s = row(1)
    !$omp parallel do reduction(+:s) num_threads(37)
    do i = 1, n
      s = s + row(n + 1 - i)
      if (i == 1) threads(j) = omp_get_num_threads()
    end do
    sums(j) = s
  end do
  if (any(sums /= [(step + j + step * n * (n + 1) / 2 + n * j, j = 1, rows)])) error stop 'two regions did not share an array'
  if (any(threads /= 37)) error stop 'the region did not get its threads'

  ! These would not fit team-shared memory.
  !$omp target teams distribute private(table, a) map(from:sums)
  do j = 1, rows
    !$omp parallel do
    do i = 1, large
      table(i) = i + j
      if (i <= n) a(i, rows) = j
    end do
    sums(j) = table(1) + table(large) + a(n, rows)
  end do
  if (any(sums /= [(1 + large + 3 * j, j = 1, rows)])) error stop 'a large array was not shared'

  visits = 0
  !$omp target map(visits)
  call last_square(step + 4, visits(1))
  !$omp end target
  !$omp target map(visits)
  call last_of_automatic(step + 4, visits(2))
  !$omp end target
  !$omp target teams distribute private(i) map(visits)
  do j = 3, 4
    i = j + step
    call last_square(i, visits(j))
  end do
  if (any(visits(1:4) /= [49, 14, 36, 49])) error stop "a procedure's region did not share its variables"
  print '(a)', 'PASS'
end program

! What a kernel's threads share and what they repeat, and maps of sections, characters and repeated items.
! compile: -fopenmp-version=52
! with: parts/fortran_sharing_lib.f90
! also: virtual32.cc.O2g
! stops overflow: the collapsed loops have 2^32 iterations or more
program fortran_sharing
  use omp_lib
  implicit none
  integer, parameter :: n = 200
  integer :: a(n), visits(4), i, j, next, total, side
  integer, allocatable :: cube(:, :, :)
  character(12) :: word
  character :: letter
  interface
    integer function take_place_elsewhere(counter)
      !$omp declare target
      integer :: counter
    end function
  end interface

  a = 0
  total = 0
  !$omp target map(a, total)
  total = total + 1
  !$omp parallel do
  do i = 1, n
    a(i) = total
  end do
  total = total + a(n)
  !$omp end target
  if (total /= 2 .or. any(a /= 1)) error stop 'serial code around parallel do'

  visits = 0
  !$omp target teams num_teams(4) map(visits, a)
  visits(omp_get_team_num() + 1) = visits(omp_get_team_num() + 1) + 1
  !$omp distribute parallel do
  do i = 1, n
    a(i) = 0
  end do
  !$omp end target teams
  if (any(visits /= 1) .or. any(a /= 0)) error stop 'serial code in teams'

  next = 0
  !$omp target parallel do private(j) map(a)
  do i = 1, n
    !$omp atomic capture
    next = next + 1
    j = next
    !$omp end atomic
    a(j) = a(j) + 1
  end do
  if (next /= 0 .or. any(a /= 1)) error stop 'a firstprivate counter'

  !$omp target teams distribute parallel do num_teams(3) private(j) map(a)
  do i = 1, n
    !$omp atomic capture
    next = next + 1
    j = next
    !$omp end atomic
    a(j) = a(j) - 1
  end do
  if (next /= 0 .or. any(a /= 0)) error stop 'a counter of all teams'

  total = 0
  !$omp target teams distribute parallel do num_teams(3) private(j) map(a)
  do i = 1, n
    call take_place(next, j)
    !$omp atomic
    a(j) = a(j) + 1
    j = take_place_elsewhere(total)
    !$omp atomic
    a(j) = a(j) + 2
  end do
  if (next /= 0 .or. total /= 0 .or. any(a /= 3)) error stop 'counters that procedures update'

  do side = 1, 4
    total = 10 * side
    !$omp target teams distribute map(visits(side:side)) firstprivate(side) nowait
    do i = 1, 1
      visits(side) = take_place_elsewhere(total)
    end do
  end do
  total = 0
  !$omp taskwait
  if (any(visits /= [11, 21, 31, 41])) error stop 'a counter of a deferred region'

  do side = 0, 1
    a = 0
    !$omp target parallel do simd lastprivate(i) num_threads(4) map(a, i) if(target: side == 1)
    do i = 1, n
      call pause_a_while(a(i))
      a(i) = i
    end do
    if (i /= n + 1 .or. any(a /= [(j, j = 1, n)])) error stop 'the variable of a simd loop, on the host too'
  end do
  a = 1

  total = 5
  !$omp target teams num_teams(3) reduction(+: total)
  !$omp distribute parallel do
  do i = 1, n
    !$omp atomic
    total = total + 1
  end do
  !$omp end target teams
  if (total /= n + 5) error stop 'a reduction of teams, updated atomically'

  allocate (cube(4, 5, 6), source=0)
  cube(:, 3, 4) = 7
  !$omp target map(cube(2:4, 3, 4))
  cube(3, 3, 4) = cube(2, 3, 4) + 1
  !$omp end target
  call update_column(cube, 4, 5)
  if (cube(3, 3, 4) /= 8 .or. cube(1, 3, 4) /= 17 .or. sum(cube) /= 39) error stop 'a section with single subscripts'

  word = 'before, long'
  a = 3
  !$omp target map(alloc: a, cube) map(from: a) map(to: a, cube) map(from: total)
  if (word(12:12) == 'g') word(1:1) = 'B'
  a(1) = a(2) + 1
  total = cube(3, 3, 4)
  !$omp end target
  if (word /= 'Before, long' .or. a(1) /= 4 .or. total /= 8) error stop 'a character, or repeated maps'
  letter = 'a'
  !$omp target firstprivate(word)
  word(1:1) = 'X'
  letter = word(2:2)
  !$omp end target
  if (word /= 'Before, long' .or. letter /= 'e') error stop 'a firstprivate character beside a mapped one'

  side = merge(70000, 3, command_argument_count() > 0)
  total = 0
  !$omp target teams distribute parallel do collapse(2) reduction(+: total)
  do j = 1, side
    do i = 1, side
      total = total + 1
    end do
  end do
  if (total /= 9) error stop 'collapsed loops'
  print '(a)', 'PASS'

contains
  subroutine take_place(counter, place)
    !$omp declare target
    integer :: counter, place
    !$omp atomic capture
    counter = counter + 1
    place = counter
    !$omp end atomic
  end subroutine

  subroutine pause_a_while(cell)
    !$omp declare target
    integer :: cell, round
    do round = 1, 200
      !$omp atomic
      cell = cell + 1
    end do
  end subroutine

  subroutine update_column(values, rows, columns)
    integer :: rows, columns, values(rows, columns, 6)
    !$omp target map(values(1:2, 3, 4))
    values(1, 3, 4) = values(2, 3, 4) + 10
    !$omp end target
  end subroutine
end program

! Variables that no clause names: a counter is one for all teams, on the host too, and a character is mapped.
! fortran_sharing.f90 has the same in a file with `firstprivate` on `target`, which flang compiles otherwise.
program fortran_implicit_scalars
  implicit none
  integer, parameter :: n = 200
  integer :: taken(n), next, place, i, side
  character(12) :: word

  do side = 0, 1
    next = 0
    taken = 0
    !$omp target teams distribute parallel do num_teams(1 + 2 * side) private(place) map(taken) if(target: side == 1)
    do i = 1, n
      !$omp atomic capture
      next = next + 1
      place = next
      !$omp end atomic
      !$omp atomic
      taken(place) = taken(place) + 1
    end do
    if (next /= 0 .or. any(taken /= 1)) error stop 'a counter of all teams'
  end do

  word = 'before, long'
  !$omp target
  if (word(12:12) == 'g') word(1:1) = 'B'
  !$omp end target
  if (word /= 'Before, long') error stop 'a character'
  print '(a)', 'PASS'
end program

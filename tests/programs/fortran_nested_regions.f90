! A region inside the body of a loop has one thread, and runs all of its iterations.
program p
  use omp_lib
  implicit none
  integer :: i, j, combined(8, 256), inner(8, 64), levels(4)
  combined = 0
  inner = 0
  !$omp target teams distribute parallel do map(tofrom: combined)
  do i = 1, 256
    !$omp parallel do
    do j = 1, 8
      combined(j, i) = combined(j, i) + 1
    end do
  end do
  !$omp target parallel do map(tofrom: inner)
  do i = 1, 64
    !$omp parallel do
    do j = 1, 8
      inner(j, i) = inner(j, i) + omp_get_num_threads()
    end do
  end do
  !$omp target teams distribute map(from: levels)
  do i = 1, 4
    !$omp parallel
    if (omp_get_thread_num() == 0) then
      !$omp parallel
      levels(i) = 10 * omp_get_level() + omp_get_num_threads()
      !$omp end parallel
    end if
    !$omp end parallel
  end do
  if (any(combined /= 1) .or. any(inner /= 1) .or. any(levels /= 21)) then
    print *, sum(combined), 'of 2048,', sum(inner), 'of 512, levels', levels
    error stop
  end if
  print '(a)', 'PASS'
end program

integer function sum_of_squares(n) bind(c)
  integer, value :: n
  integer :: i, total
  total = 0
  !$omp target teams distribute parallel do reduction(+: total) map(total)
  do i = 1, n
    total = total + i * i
  end do
  sum_of_squares = total
end function

! Updates a scalar that a region in another file hands over.
integer function take_place_elsewhere(counter)
  !$omp declare target
  integer :: counter
  !$omp atomic capture
  counter = counter + 1
  take_place_elsewhere = counter
  !$omp end atomic
end function

! Of these arrays only `scratch` need not be copied back.
subroutine fill(results, last)
  integer :: results(64), scratch(4), last(2), i
  !$omp target parallel do lastprivate(last) &
  !$omp& private(scratch)
  do i = 1, 64
    scratch = i
    last = i
    results(i) = scratch(mod(i, 4) + 1)
  end do
end subroutine

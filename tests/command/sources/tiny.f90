! The least program that shows where its kernel ran.
program tiny
  use omp_lib
  logical :: on_host = .true.
  !$omp target map(on_host)
  on_host = omp_is_initial_device()
  !$omp end target
  if (.not. on_host) print '(a)', 'device'
end program

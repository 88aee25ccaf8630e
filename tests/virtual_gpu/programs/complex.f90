! On AMD, flang calls OCML for functions of complex numbers.
program complex_functions
  implicit none
  complex(8) :: wide, on_device(8), on_host(8)
  complex(4) :: narrow
  wide = (0.5d0, 2d0)
  narrow = (1.5, -0.25)
  !$omp target map(from: on_device)
  call evaluate(wide, narrow, on_device)
  !$omp end target
  call evaluate(wide, narrow, on_host)
  print '(i0, " agree")', count(abs(on_device - on_host) < 1e-5 * abs(on_host))
contains
  subroutine evaluate(z, w, results)
    !$omp declare target
    complex(8) :: z, results(8)
    complex(4) :: w
    results(1) = abs(z) + abs(w)
    results(2) = exp(z) + exp(w)
    results(3) = log(z) + log(w)
    results(4) = sqrt(z) + sqrt(w)
    results(5) = sin(z) + cos(w)
    results(6) = tan(z) + tanh(w)
    results(7) = conjg(z) / w
    results(8) = z**z + w**w
  end subroutine
end program

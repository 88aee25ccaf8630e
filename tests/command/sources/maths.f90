! Each intrinsic gives on the device what it gives on the host.
module intrinsics
  implicit none
contains
  subroutine evaluate(x, n, double, single)
    !$omp declare target
    real(8), intent(in) :: x
    integer, intent(in) :: n
    real(8), intent(out) :: double(32)
    real(4), intent(out) :: single(12)
    real(4) :: y
    complex(8) :: z
    y = real(x)
    z = cmplx(x, 0.4d0, 8)
    double(1) = sin(x);      double(2) = cos(x);        double(3) = tan(x)
    double(4) = asin(x);     double(5) = acos(x);       double(6) = atan2(x, x + 1)
    double(7) = sinh(x);     double(8) = tanh(x);       double(9) = asinh(x)
    double(10) = exp(x);     double(11) = log(x);       double(12) = log10(x)
    double(13) = sqrt(x);    double(14) = x**x;         double(15) = x**n
    double(16) = erf(x);     double(17) = gamma(x);     double(18) = log_gamma(x)
    double(19) = hypot(x, x); double(20) = bessel_j0(x); double(21) = mod(-7d0, x)
    double(22) = modulo(-7d0, x); double(23) = nint(x * 9); double(24) = anint(-x * 9)
    double(25) = n**n;       double(26) = abs(z);       double(27) = real(z / (z + 1))
    double(28) = aimag(sqrt(z)); double(29) = real(exp(z)); double(30) = aimag(log(z))
    double(31) = floor(-x);  double(32) = erfc(x)
    single(1) = sin(y);      single(2) = cos(y);        single(3) = atan(y)
    single(4) = exp(y);      single(5) = log(y);        single(6) = y**y
    single(7) = y**n;        single(8) = erf(y);        single(9) = cosh(y)
    single(10) = modulo(-7.0, y); single(11) = nint(y * 9, 8); single(12) = 2**y
  end subroutine
end module

program maths
  use intrinsics
  implicit none
  real(8) :: x, double(32), host_double(32), total
  real(4) :: single(12), host_single(12)
  integer :: n, i
  ! The compiler must not know the arguments.
  n = 3 + command_argument_count()
  x = 0.1d0 * n
  call evaluate(x, n, host_double, host_single)
  !$omp target map(from: double, single)
  call evaluate(x, n, double, single)
  !$omp end target
  total = 0
  !$omp target teams distribute parallel do reduction(+: total)
  do i = 1, 1000
    total = total + sin(i * x)**2 + cos(i * x)**2
  end do
  do i = 1, size(double)
    if (.not. abs(double(i) - host_double(i)) < 1d-12) print *, 'double', i, double(i), host_double(i)
  end do
  do i = 1, size(single)
    if (.not. abs(single(i) - host_single(i)) < 1e-5) print *, 'single', i, single(i), host_single(i)
  end do
  print '(f8.3)', total
end program

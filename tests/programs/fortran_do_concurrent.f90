! Each result of a `do concurrent` reduction on the device comes back, with its own operator.
! compile: -fdo-concurrent-to-openmp=device
program fortran_do_concurrent
  implicit none
  integer, parameter :: n = 1000
  integer :: values(n), i, total, least, most, bits
  real(8) :: peak

  values = [(mod(37 * i, 101) + 2, i = 1, n)]
  total = 7
  least = 50
  most = 50
  bits = 0
  peak = -1
  do concurrent (i = 1:n) reduce(+: total) reduce(min: least) reduce(max: most, peak) reduce(ior: bits)
    total = total + values(i)
    least = min(least, values(i))
    most = max(most, values(i))
    peak = max(peak, real(values(i), 8))
    bits = ior(bits, values(i))
  end do
  if (total /= 7 + sum(values) .or. least /= 2 .or. most /= 102 .or. peak /= 102 .or. bits /= 127) then
    error stop 'do concurrent'
  end if
  print '(a)', 'PASS'
end program

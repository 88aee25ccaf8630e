! The constructs and clauses that flang has from release 23.
! needs: llvm-23
! also: cc.O2
program fortran_newer_constructs
  use omp_lib
  implicit none
  integer, parameter :: n = 100
  integer :: a(n), order(n), best, claimed, own, total, next, i

  best = 0; claimed = 0
  !$omp target teams distribute parallel do map(best, claimed)
  do i = 1, n
    !$omp atomic compare
    if (best < mod(7 * i, 53)) best = mod(7 * i, 53)
    !$omp atomic compare
    if (claimed == 0) claimed = i
  end do
  if (best /= 52 .or. claimed < 1 .or. claimed > n) error stop 'atomic compare'

  total = 1; own = -1; a = 0
  !$omp target parallel num_threads(40) map(total, own, a, order)
  !$omp scope private(own) reduction(+: total)
  own = omp_get_thread_num()
  total = total + own
  !$omp end scope
  a(omp_get_thread_num() + 1) = total
  !$omp nothing
  !$omp scope
  a(80 - omp_get_thread_num()) = omp_get_thread_num()
  !$omp end scope
  order(omp_get_thread_num() + 1) = a(41 + omp_get_thread_num())
  !$omp end target parallel
  if (total /= 781 .or. own /= -1 .or. any(a(:40) /= 781)) error stop 'scope'
  if (any(order(:40) /= [(40 - i, i = 1, 40)])) error stop 'the barrier after scope'

  a = 0; next = 0
  !$omp target map(a, order, next)
  !$omp unroll partial(4)
  do i = 1, n - 1
    a(i) = a(i) + i
  end do
  !$omp simd
  do i = 1, n
    !$omp ordered simd
    next = next + 1
    order(next) = i
    !$omp end ordered
  end do
  !$omp end target
  if (any(a /= [(i, i = 1, n - 1), 0])) error stop 'unroll partial'
  if (any(order /= [(i, i = 1, n)])) error stop 'ordered simd'
  print '(a)', 'PASS'
end

! flang saves the stack around both blocks.
subroutine fixed(n)
  !$omp declare target
  integer :: n
  block
    integer :: table(8)
    table(n) = 1
    n = table(2)
  end block
end subroutine

subroutine growing(n)
  !$omp declare target
  integer :: n
  block
    integer :: table(n), index
    index = n
    call fixed(index)
    table(n) = 1
    n = table(index)
  end block
end subroutine

subroutine both(n)
  integer :: n
  !$omp target map(n)
  call fixed(n)
  call growing(n)
  !$omp end target
end subroutine

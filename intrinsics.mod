!mod$ v1 sum:ed5cc7ab8ebc7112
module intrinsics
contains
subroutine evaluate(x,n,double,single)
real(8),intent(in)::x
integer(4),intent(in)::n
real(8),intent(out)::double(1_8:32_8)
real(4),intent(out)::single(1_8:12_8)
end
end

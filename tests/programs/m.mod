!mod$ v1 sum:306e87545e5be443
module m
contains
subroutine inner(a,n,s)
integer(4)::n
real(8)::a(1_8:int(n,kind=8))
real(8)::s
end
end

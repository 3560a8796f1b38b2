! Module procedures, internal procedures and the main program.
! { dg-afdo-count -O2 }
! { dg-additional-sources parts/marks.c }
module work
  interface
    subroutine yes () bind (c)
    end subroutine
    subroutine no () bind (c)
    end subroutine
  end interface
contains
  subroutine branch (i)
    integer, intent (in) :: i
    if (mod (i, 10) /= 0) then
      call yes ()
    else
      call no ()
    end if
  end subroutine
end module

program main
  use work
  integer :: i
  do i = 1, 10000
    call branch (i)
    call internal ()
  end do
contains
  subroutine internal ()
    if (mod (i, 4) == 0) call no ()
  end subroutine
end program
! { dg-final { calls * yes 9000 no 3500 } }

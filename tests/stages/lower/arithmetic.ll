; RUN: --stages arithmetic

; CHECK-LABEL: @a_divisor_is_never_zero
; CHECK: [[SAFE:%.*]] = call i32 @llvm.umax.i32(i32 {{.*}}, i32 1)
; CHECK-NEXT: udiv i32 %x, [[SAFE]]
define i32 @a_divisor_is_never_zero(i32 %x, i32 %y) {
  %r = udiv i32 %x, %y
  ret i32 %r
}

; CHECK-LABEL: @a_constant_divisor_costs_nothing
; CHECK-NEXT: sdiv i32 %x, 7
define i32 @a_constant_divisor_costs_nothing(i32 %x) {
  %r = sdiv i32 %x, 7
  ret i32 %r
}

; CHECK-LABEL: @a_count_wraps_once
; CHECK-NEXT: [[COUNT:%.*]] = and i32 %n, 31
; CHECK-NEXT: shl i32 %x, [[COUNT]]
; CHECK-NEXT: %small = and i32 %n, 7
; CHECK-NEXT: lshr i32 %left, %small
define i32 @a_count_wraps_once(i32 %x, i32 %n) {
  %left = shl i32 %x, %n
  %small = and i32 %n, 7
  %r = lshr i32 %left, %small
  ret i32 %r
}

; CHECK-LABEL: @a_narrow_cast_goes_through_int
; CHECK: [[WHOLE:%.*]] = fptosi float %x to i32
; CHECK-NEXT: [[SAFE:%.*]] = select i1 {{.*}}, i32 [[WHOLE]], i32 -2147483648
; CHECK-NEXT: trunc i32 [[SAFE]] to i8
define i8 @a_narrow_cast_goes_through_int(float %x) {
  %r = fptoui float %x to i8
  ret i8 %r
}

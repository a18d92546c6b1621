; RUN: --stages define

; CHECK: @table = {{.*}}[i32 1, i32 0]
@table = constant [2 x i32] [i32 1, i32 undef]

; CHECK-LABEL: @padding_is_zero
; CHECK-NEXT: <3 x i32> zeroinitializer, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
define <4 x i32> @padding_is_zero(<3 x i32> %v) {
  %r = shufflevector <3 x i32> %v, <3 x i32> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 poison>
  ret <4 x i32> %r
}

; CHECK-LABEL: @lanes_that_are_not_read_stay
; CHECK-NEXT: insertelement <2 x i32> poison
define <2 x i32> @lanes_that_are_not_read_stay(i32 %x) {
  %half = insertelement <2 x i32> poison, i32 %x, i32 0
  %r = insertelement <2 x i32> %half, i32 %x, i32 1
  ret <2 x i32> %r
}

; CHECK-LABEL: @a_subscript_stays_within
; CHECK-NEXT: [[K:%.*]] = call i32 @llvm.umin.i32(i32 %k, i32 3)
; CHECK-NEXT: extractelement <4 x i32> %v, i32 [[K]]
define i32 @a_subscript_stays_within(<4 x i32> %v, i32 %k) {
  %r = extractelement <4 x i32> %v, i32 %k
  ret i32 %r
}

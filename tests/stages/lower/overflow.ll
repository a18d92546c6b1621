; RUN: --stages define

; CHECK-LABEL: @only_an_address_keeps_its_flags
; CHECK-NEXT: %index = add nsw i32
; CHECK-NEXT: %value = mul i32
define void @only_an_address_keeps_its_flags(ptr addrspace(1) %p, i32 %x, i32 %y) {
  %index = add nsw i32 %x, %y
  %value = mul nsw i32 %x, %y
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %index
  store i32 %value, ptr addrspace(1) %at
  ret void
}

; CHECK-LABEL: @a_caller_sees_the_result
; CHECK-NEXT: add i32 %x, 1
define i32 @a_caller_sees_the_result(i32 %x) {
  %r = add nsw i32 %x, 1
  ret i32 %r
}

define void @caller(ptr addrspace(1) %p, i32 %x) {
  %r = call i32 @a_caller_sees_the_result(i32 %x)
  store i32 %r, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: @a_counter_must_move_towards_its_bound
; CHECK: %up.next = add nsw i32
; CHECK: %away.next = add i32
define void @a_counter_must_move_towards_its_bound(i32 %n) {
entry:
  br label %first
first:
  %up = phi i32 [ 0, %entry ], [ %up.next, %first ]
  %up.next = add nsw i32 %up, 1
  %below = icmp slt i32 %up.next, %n
  br i1 %below, label %first, label %second
second:
  %away = phi i32 [ %n, %first ], [ %away.next, %second ]
  %away.next = add nsw i32 %away, 1
  %positive = icmp sgt i32 %away.next, 0
  br i1 %positive, label %second, label %end
end:
  ret void
}

source_filename = "abi.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.ident_t = type { i32, i32, i32, i32, ptr }
%struct.__tgt_offload_entry = type { i64, i16, i16, i32, ptr, ptr, i64, i64, ptr }
%struct.__tgt_kernel_arguments = type { i32, i32, ptr, ptr, ptr, ptr, ptr, ptr, i64, i64, [3 x i32], [3 x i32], i32 }

@0 = private unnamed_addr constant [21 x i8] c";abi.c;blocks;12;1;;\00", align 1
@1 = private unnamed_addr constant %struct.ident_t { i32 0, i32 514, i32 0, i32 20, ptr @0 }, align 8
@2 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 20, ptr @0 }, align 8
@3 = private unnamed_addr constant %struct.ident_t { i32 0, i32 66, i32 0, i32 20, ptr @0 }, align 8
@4 = private unnamed_addr constant [21 x i8] c";abi.c;chunks;13;1;;\00", align 1
@5 = private unnamed_addr constant %struct.ident_t { i32 0, i32 514, i32 0, i32 20, ptr @4 }, align 8
@6 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 20, ptr @4 }, align 8
@7 = private unnamed_addr constant %struct.ident_t { i32 0, i32 66, i32 0, i32 20, ptr @4 }, align 8
@8 = private unnamed_addr constant [22 x i8] c";abi.c;dynamic;14;1;;\00", align 1
@9 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 21, ptr @8 }, align 8
@10 = private unnamed_addr constant %struct.ident_t { i32 0, i32 66, i32 0, i32 21, ptr @8 }, align 8
@11 = private unnamed_addr constant [21 x i8] c";abi.c;guided;15;1;;\00", align 1
@12 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 20, ptr @11 }, align 8
@13 = private unnamed_addr constant %struct.ident_t { i32 0, i32 66, i32 0, i32 20, ptr @11 }, align 8
@14 = private unnamed_addr constant [22 x i8] c";abi.c;runtime;16;1;;\00", align 1
@15 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 21, ptr @14 }, align 8
@16 = private unnamed_addr constant %struct.ident_t { i32 0, i32 66, i32 0, i32 21, ptr @14 }, align 8
@17 = private unnamed_addr constant [24 x i8] c";abi.c;automatic;17;1;;\00", align 1
@18 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 23, ptr @17 }, align 8
@19 = private unnamed_addr constant %struct.ident_t { i32 0, i32 66, i32 0, i32 23, ptr @17 }, align 8
@20 = private unnamed_addr constant [26 x i8] c";abi.c;simd_chunks;18;1;;\00", align 1
@21 = private unnamed_addr constant %struct.ident_t { i32 0, i32 514, i32 0, i32 25, ptr @20 }, align 8
@22 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 25, ptr @20 }, align 8
@23 = private unnamed_addr constant %struct.ident_t { i32 0, i32 66, i32 0, i32 25, ptr @20 }, align 8
@24 = private unnamed_addr constant [22 x i8] c";abi.c;ordered;19;1;;\00", align 1
@25 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 21, ptr @24 }, align 8
@26 = private unnamed_addr constant %struct.ident_t { i32 0, i32 66, i32 0, i32 21, ptr @24 }, align 8
@27 = private unnamed_addr constant [24 x i8] c";abi.c;monotonic;20;1;;\00", align 1
@28 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 23, ptr @27 }, align 8
@29 = private unnamed_addr constant %struct.ident_t { i32 0, i32 66, i32 0, i32 23, ptr @27 }, align 8
@30 = private unnamed_addr constant [26 x i8] c";abi.c;team_blocks;21;1;;\00", align 1
@31 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2050, i32 0, i32 25, ptr @30 }, align 8
@32 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 25, ptr @30 }, align 8
@33 = private unnamed_addr constant [26 x i8] c";abi.c;team_chunks;22;1;;\00", align 1
@34 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2050, i32 0, i32 25, ptr @33 }, align 8
@35 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 25, ptr @33 }, align 8
@36 = private unnamed_addr constant [19 x i8] c";abi.c;spmd;28;1;;\00", align 1
@37 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2050, i32 0, i32 18, ptr @36 }, align 8
@38 = private unnamed_addr constant %struct.ident_t { i32 0, i32 514, i32 0, i32 18, ptr @36 }, align 8
@39 = private unnamed_addr constant [20 x i8] c";abi.c;spmd;29;65;;\00", align 1
@40 = private unnamed_addr constant %struct.ident_t { i32 0, i32 514, i32 0, i32 19, ptr @39 }, align 8
@.gomp_critical_user_.reduction.var = common dso_local global [8 x i32] zeroinitializer, align 8
@41 = private unnamed_addr constant %struct.ident_t { i32 0, i32 18, i32 0, i32 19, ptr @39 }, align 8
@42 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 18, ptr @36 }, align 8
@43 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2050, i32 0, i32 19, ptr @39 }, align 8
@.__omp_offloading_fe00_510371_spmd_l28.region_id = weak constant i8 0
@44 = private unnamed_addr constant [17 x i8] c";n;abi.c;25;15;;\00", align 1
@45 = private unnamed_addr constant [19 x i8] c";sum;abi.c;26;10;;\00", align 1
@46 = private unnamed_addr constant [23 x i8] c";product;abi.c;26;19;;\00", align 1
@47 = private unnamed_addr constant [18 x i8] c";any;abi.c;27;8;;\00", align 1
@.offload_sizes = private unnamed_addr constant [5 x i64] [i64 4, i64 8, i64 8, i64 1, i64 0]
@.offload_maptypes = private unnamed_addr constant [5 x i64] [i64 800, i64 547, i64 547, i64 547, i64 288]
@.offload_mapnames = private constant [5 x ptr] [ptr @44, ptr @45, ptr @46, ptr @47, ptr null]
@48 = private unnamed_addr constant [22 x i8] c";abi.c;generic;38;1;;\00", align 1
@49 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 21, ptr @48 }, align 8
@50 = private unnamed_addr constant [23 x i8] c";abi.c;generic;37;22;;\00", align 1
@51 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 22, ptr @50 }, align 8
@52 = private unnamed_addr constant [22 x i8] c";abi.c;generic;37;1;;\00", align 1
@53 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 21, ptr @52 }, align 8
@.__omp_offloading_fe00_510371_generic_l34.region_id = weak constant i8 0
@.offload_sizes.1 = private unnamed_addr constant [1 x i64] zeroinitializer
@.offload_maptypes.2 = private unnamed_addr constant [1 x i64] [i64 288]
@54 = private unnamed_addr constant [22 x i8] c";abi.c;generic;34;1;;\00", align 1
@55 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 21, ptr @54 }, align 8
@.offloading.entry_name = internal unnamed_addr constant [38 x i8] c"__omp_offloading_fe00_510371_spmd_l28\00", section ".llvm.rodata.offloading", align 1
@.offloading.entry.__omp_offloading_fe00_510371_spmd_l28 = weak constant %struct.__tgt_offload_entry { i64 0, i16 1, i16 1, i32 0, ptr @.__omp_offloading_fe00_510371_spmd_l28.region_id, ptr @.offloading.entry_name, i64 0, i64 0, ptr null }, section "llvm_offload_entries", align 8
@.offloading.entry_name.3 = internal unnamed_addr constant [41 x i8] c"__omp_offloading_fe00_510371_generic_l34\00", section ".llvm.rodata.offloading", align 1
@.offloading.entry.__omp_offloading_fe00_510371_generic_l34 = weak constant %struct.__tgt_offload_entry { i64 0, i16 1, i16 1, i32 0, ptr @.__omp_offloading_fe00_510371_generic_l34.region_id, ptr @.offloading.entry_name.3, i64 0, i64 0, ptr null }, section "llvm_offload_entries", align 8

define dso_local void @blocks(i32 noundef %n) #0 {
entry:
  %n.addr = alloca i32, align 4
  %.omp.iv = alloca i32, align 4
  %tmp = alloca i32, align 4
  %.capture_expr. = alloca i32, align 4
  %.capture_expr.1 = alloca i32, align 4
  %i = alloca i32, align 4
  %.omp.lb = alloca i32, align 4
  %.omp.ub = alloca i32, align 4
  %.omp.stride = alloca i32, align 4
  %.omp.is_last = alloca i32, align 4
  %i3 = alloca i32, align 4
  %0 = call i32 @__kmpc_global_thread_num(ptr @2)
  store i32 %n, ptr %n.addr, align 4
  %1 = load i32, ptr %n.addr, align 4
  store i32 %1, ptr %.capture_expr., align 4
  %2 = load i32, ptr %.capture_expr., align 4
  %sub = sub nsw i32 %2, 0
  %div = sdiv i32 %sub, 1
  %sub2 = sub nsw i32 %div, 1
  store i32 %sub2, ptr %.capture_expr.1, align 4
  store i32 0, ptr %i, align 4
  %3 = load i32, ptr %.capture_expr., align 4
  %cmp = icmp slt i32 0, %3
  br i1 %cmp, label %omp.precond.then, label %omp.precond.end

omp.precond.then:                                 ; preds = %entry
  store i32 0, ptr %.omp.lb, align 4
  %4 = load i32, ptr %.capture_expr.1, align 4
  store i32 %4, ptr %.omp.ub, align 4
  store i32 1, ptr %.omp.stride, align 4
  store i32 0, ptr %.omp.is_last, align 4
  call void @__kmpc_for_static_init_4(ptr @1, i32 %0, i32 34, ptr %.omp.is_last, ptr %.omp.lb, ptr %.omp.ub, ptr %.omp.stride, i32 1, i32 1)
  %5 = load i32, ptr %.omp.ub, align 4
  %6 = load i32, ptr %.capture_expr.1, align 4
  %cmp4 = icmp sgt i32 %5, %6
  br i1 %cmp4, label %cond.true, label %cond.false

cond.true:                                        ; preds = %omp.precond.then
  %7 = load i32, ptr %.capture_expr.1, align 4
  br label %cond.end

cond.false:                                       ; preds = %omp.precond.then
  %8 = load i32, ptr %.omp.ub, align 4
  br label %cond.end

cond.end:                                         ; preds = %cond.false, %cond.true
  %cond = phi i32 [ %7, %cond.true ], [ %8, %cond.false ]
  store i32 %cond, ptr %.omp.ub, align 4
  %9 = load i32, ptr %.omp.lb, align 4
  store i32 %9, ptr %.omp.iv, align 4
  br label %omp.inner.for.cond

omp.inner.for.cond:                               ; preds = %omp.inner.for.inc, %cond.end
  %10 = load i32, ptr %.omp.iv, align 4
  %11 = load i32, ptr %.omp.ub, align 4
  %cmp5 = icmp sle i32 %10, %11
  br i1 %cmp5, label %omp.inner.for.body, label %omp.inner.for.end

omp.inner.for.body:                               ; preds = %omp.inner.for.cond
  %12 = load i32, ptr %.omp.iv, align 4
  %mul = mul nsw i32 %12, 1
  %add = add nsw i32 0, %mul
  store i32 %add, ptr %i3, align 4
  %13 = load i32, ptr %i3, align 4
  %conv = sext i32 %13 to i64
  call void @use(i64 noundef %conv)
  br label %omp.body.continue

omp.body.continue:                                ; preds = %omp.inner.for.body
  br label %omp.inner.for.inc

omp.inner.for.inc:                                ; preds = %omp.body.continue
  %14 = load i32, ptr %.omp.iv, align 4
  %add6 = add nsw i32 %14, 1
  store i32 %add6, ptr %.omp.iv, align 4
  br label %omp.inner.for.cond

omp.inner.for.end:                                ; preds = %omp.inner.for.cond
  br label %omp.loop.exit

omp.loop.exit:                                    ; preds = %omp.inner.for.end
  call void @__kmpc_for_static_fini(ptr @1, i32 %0)
  br label %omp.precond.end

omp.precond.end:                                  ; preds = %omp.loop.exit, %entry
  call void @__kmpc_barrier(ptr @3, i32 %0)
  ret void
}

declare i32 @__kmpc_global_thread_num(ptr) #1

declare void @__kmpc_for_static_init_4(ptr, i32, i32, ptr, ptr, ptr, ptr, i32, i32) #1

declare void @use(i64 noundef) #2

declare void @__kmpc_for_static_fini(ptr, i32) #1

declare void @__kmpc_barrier(ptr, i32) #3

define dso_local void @chunks(i32 noundef %n) #0 {
entry:
  %n.addr = alloca i32, align 4
  %.omp.iv = alloca i32, align 4
  %tmp = alloca i32, align 4
  %.capture_expr. = alloca i32, align 4
  %.capture_expr.1 = alloca i32, align 4
  %i = alloca i32, align 4
  %.omp.lb = alloca i32, align 4
  %.omp.ub = alloca i32, align 4
  %.omp.stride = alloca i32, align 4
  %.omp.is_last = alloca i32, align 4
  %i3 = alloca i32, align 4
  %0 = call i32 @__kmpc_global_thread_num(ptr @6)
  store i32 %n, ptr %n.addr, align 4
  %1 = load i32, ptr %n.addr, align 4
  store i32 %1, ptr %.capture_expr., align 4
  %2 = load i32, ptr %.capture_expr., align 4
  %sub = sub i32 %2, 0
  %div = udiv i32 %sub, 1
  %sub2 = sub i32 %div, 1
  store i32 %sub2, ptr %.capture_expr.1, align 4
  store i32 0, ptr %i, align 4
  %3 = load i32, ptr %.capture_expr., align 4
  %cmp = icmp ult i32 0, %3
  br i1 %cmp, label %omp.precond.then, label %omp.precond.end

omp.precond.then:                                 ; preds = %entry
  store i32 0, ptr %.omp.lb, align 4
  %4 = load i32, ptr %.capture_expr.1, align 4
  store i32 %4, ptr %.omp.ub, align 4
  store i32 1, ptr %.omp.stride, align 4
  store i32 0, ptr %.omp.is_last, align 4
  call void @__kmpc_for_static_init_4u(ptr @5, i32 %0, i32 33, ptr %.omp.is_last, ptr %.omp.lb, ptr %.omp.ub, ptr %.omp.stride, i32 1, i32 7)
  br label %omp.dispatch.cond

omp.dispatch.cond:                                ; preds = %omp.dispatch.inc, %omp.precond.then
  %5 = load i32, ptr %.omp.ub, align 4
  %6 = load i32, ptr %.capture_expr.1, align 4
  %cmp4 = icmp ugt i32 %5, %6
  br i1 %cmp4, label %cond.true, label %cond.false

cond.true:                                        ; preds = %omp.dispatch.cond
  %7 = load i32, ptr %.capture_expr.1, align 4
  br label %cond.end

cond.false:                                       ; preds = %omp.dispatch.cond
  %8 = load i32, ptr %.omp.ub, align 4
  br label %cond.end

cond.end:                                         ; preds = %cond.false, %cond.true
  %cond = phi i32 [ %7, %cond.true ], [ %8, %cond.false ]
  store i32 %cond, ptr %.omp.ub, align 4
  %9 = load i32, ptr %.omp.lb, align 4
  store i32 %9, ptr %.omp.iv, align 4
  %10 = load i32, ptr %.omp.iv, align 4
  %11 = load i32, ptr %.omp.ub, align 4
  %add = add i32 %11, 1
  %cmp5 = icmp ult i32 %10, %add
  br i1 %cmp5, label %omp.dispatch.body, label %omp.dispatch.end

omp.dispatch.body:                                ; preds = %cond.end
  br label %omp.inner.for.cond

omp.inner.for.cond:                               ; preds = %omp.inner.for.inc, %omp.dispatch.body
  %12 = load i32, ptr %.omp.iv, align 4
  %13 = load i32, ptr %.omp.ub, align 4
  %add6 = add i32 %13, 1
  %cmp7 = icmp ult i32 %12, %add6
  br i1 %cmp7, label %omp.inner.for.body, label %omp.inner.for.end

omp.inner.for.body:                               ; preds = %omp.inner.for.cond
  %14 = load i32, ptr %.omp.iv, align 4
  %mul = mul i32 %14, 1
  %add8 = add i32 0, %mul
  store i32 %add8, ptr %i3, align 4
  %15 = load i32, ptr %i3, align 4
  %conv = zext i32 %15 to i64
  call void @use(i64 noundef %conv)
  br label %omp.body.continue

omp.body.continue:                                ; preds = %omp.inner.for.body
  br label %omp.inner.for.inc

omp.inner.for.inc:                                ; preds = %omp.body.continue
  %16 = load i32, ptr %.omp.iv, align 4
  %add9 = add i32 %16, 1
  store i32 %add9, ptr %.omp.iv, align 4
  br label %omp.inner.for.cond

omp.inner.for.end:                                ; preds = %omp.inner.for.cond
  br label %omp.dispatch.inc

omp.dispatch.inc:                                 ; preds = %omp.inner.for.end
  %17 = load i32, ptr %.omp.lb, align 4
  %18 = load i32, ptr %.omp.stride, align 4
  %add10 = add i32 %17, %18
  store i32 %add10, ptr %.omp.lb, align 4
  %19 = load i32, ptr %.omp.ub, align 4
  %20 = load i32, ptr %.omp.stride, align 4
  %add11 = add i32 %19, %20
  store i32 %add11, ptr %.omp.ub, align 4
  br label %omp.dispatch.cond

omp.dispatch.end:                                 ; preds = %cond.end
  call void @__kmpc_for_static_fini(ptr @5, i32 %0)
  br label %omp.precond.end

omp.precond.end:                                  ; preds = %omp.dispatch.end, %entry
  call void @__kmpc_barrier(ptr @7, i32 %0)
  ret void
}

declare void @__kmpc_for_static_init_4u(ptr, i32, i32, ptr, ptr, ptr, ptr, i32, i32) #1

define dso_local void @dynamic(i64 noundef %n) #0 {
entry:
  %n.addr = alloca i64, align 8
  %.omp.iv = alloca i64, align 8
  %tmp = alloca i64, align 8
  %.capture_expr. = alloca i64, align 8
  %.capture_expr.1 = alloca i64, align 8
  %i = alloca i64, align 8
  %.omp.lb = alloca i64, align 8
  %.omp.ub = alloca i64, align 8
  %.omp.stride = alloca i64, align 8
  %.omp.is_last = alloca i32, align 4
  %i3 = alloca i64, align 8
  %0 = call i32 @__kmpc_global_thread_num(ptr @9)
  store i64 %n, ptr %n.addr, align 8
  %1 = load i64, ptr %n.addr, align 8
  store i64 %1, ptr %.capture_expr., align 8
  %2 = load i64, ptr %.capture_expr., align 8
  %sub = sub nsw i64 %2, 0
  %div = sdiv i64 %sub, 1
  %sub2 = sub nsw i64 %div, 1
  store i64 %sub2, ptr %.capture_expr.1, align 8
  store i64 0, ptr %i, align 8
  %3 = load i64, ptr %.capture_expr., align 8
  %cmp = icmp slt i64 0, %3
  br i1 %cmp, label %omp.precond.then, label %omp.precond.end

omp.precond.then:                                 ; preds = %entry
  store i64 0, ptr %.omp.lb, align 8
  %4 = load i64, ptr %.capture_expr.1, align 8
  store i64 %4, ptr %.omp.ub, align 8
  store i64 1, ptr %.omp.stride, align 8
  store i32 0, ptr %.omp.is_last, align 4
  %5 = load i64, ptr %.capture_expr.1, align 8
  call void @__kmpc_dispatch_init_8(ptr @9, i32 %0, i32 1073741859, i64 0, i64 %5, i64 1, i64 1)
  br label %omp.dispatch.cond

omp.dispatch.cond:                                ; preds = %omp.dispatch.inc, %omp.precond.then
  %6 = call i32 @__kmpc_dispatch_next_8(ptr @9, i32 %0, ptr %.omp.is_last, ptr %.omp.lb, ptr %.omp.ub, ptr %.omp.stride)
  %tobool = icmp ne i32 %6, 0
  br i1 %tobool, label %omp.dispatch.body, label %omp.dispatch.end

omp.dispatch.body:                                ; preds = %omp.dispatch.cond
  %7 = load i64, ptr %.omp.lb, align 8
  store i64 %7, ptr %.omp.iv, align 8
  br label %omp.inner.for.cond

omp.inner.for.cond:                               ; preds = %omp.inner.for.inc, %omp.dispatch.body
  %8 = load i64, ptr %.omp.iv, align 8, !llvm.access.group !12
  %9 = load i64, ptr %.omp.ub, align 8, !llvm.access.group !12
  %cmp4 = icmp sle i64 %8, %9
  br i1 %cmp4, label %omp.inner.for.body, label %omp.inner.for.end

omp.inner.for.body:                               ; preds = %omp.inner.for.cond
  %10 = load i64, ptr %.omp.iv, align 8, !llvm.access.group !12
  %mul = mul nsw i64 %10, 1
  %add = add nsw i64 0, %mul
  store i64 %add, ptr %i3, align 8, !llvm.access.group !12
  %11 = load i64, ptr %i3, align 8, !llvm.access.group !12
  call void @use(i64 noundef %11), !llvm.access.group !12
  br label %omp.body.continue

omp.body.continue:                                ; preds = %omp.inner.for.body
  br label %omp.inner.for.inc

omp.inner.for.inc:                                ; preds = %omp.body.continue
  %12 = load i64, ptr %.omp.iv, align 8, !llvm.access.group !12
  %add5 = add nsw i64 %12, 1
  store i64 %add5, ptr %.omp.iv, align 8, !llvm.access.group !12
  br label %omp.inner.for.cond, !llvm.loop !13

omp.inner.for.end:                                ; preds = %omp.inner.for.cond
  br label %omp.dispatch.inc

omp.dispatch.inc:                                 ; preds = %omp.inner.for.end
  br label %omp.dispatch.cond

omp.dispatch.end:                                 ; preds = %omp.dispatch.cond
  call void @__kmpc_dispatch_deinit(ptr @9, i32 %0)
  br label %omp.precond.end

omp.precond.end:                                  ; preds = %omp.dispatch.end, %entry
  call void @__kmpc_barrier(ptr @10, i32 %0)
  ret void
}

declare void @__kmpc_dispatch_init_8(ptr, i32, i32, i64, i64, i64, i64) #1

declare i32 @__kmpc_dispatch_next_8(ptr, i32, ptr, ptr, ptr, ptr) #1

declare void @__kmpc_dispatch_deinit(ptr, i32) #1

define dso_local void @guided(i64 noundef %n) #0 {
entry:
  %n.addr = alloca i64, align 8
  %.omp.iv = alloca i64, align 8
  %tmp = alloca i64, align 8
  %.capture_expr. = alloca i64, align 8
  %.capture_expr.1 = alloca i64, align 8
  %i = alloca i64, align 8
  %.omp.lb = alloca i64, align 8
  %.omp.ub = alloca i64, align 8
  %.omp.stride = alloca i64, align 8
  %.omp.is_last = alloca i32, align 4
  %i3 = alloca i64, align 8
  %0 = call i32 @__kmpc_global_thread_num(ptr @12)
  store i64 %n, ptr %n.addr, align 8
  %1 = load i64, ptr %n.addr, align 8
  store i64 %1, ptr %.capture_expr., align 8
  %2 = load i64, ptr %.capture_expr., align 8
  %sub = sub i64 %2, 0
  %div = udiv i64 %sub, 1
  %sub2 = sub i64 %div, 1
  store i64 %sub2, ptr %.capture_expr.1, align 8
  store i64 0, ptr %i, align 8
  %3 = load i64, ptr %.capture_expr., align 8
  %cmp = icmp ult i64 0, %3
  br i1 %cmp, label %omp.precond.then, label %omp.precond.end

omp.precond.then:                                 ; preds = %entry
  store i64 0, ptr %.omp.lb, align 8
  %4 = load i64, ptr %.capture_expr.1, align 8
  store i64 %4, ptr %.omp.ub, align 8
  store i64 1, ptr %.omp.stride, align 8
  store i32 0, ptr %.omp.is_last, align 4
  %5 = load i64, ptr %.capture_expr.1, align 8
  call void @__kmpc_dispatch_init_8u(ptr @12, i32 %0, i32 1073741860, i64 0, i64 %5, i64 1, i64 1)
  br label %omp.dispatch.cond

omp.dispatch.cond:                                ; preds = %omp.dispatch.inc, %omp.precond.then
  %6 = call i32 @__kmpc_dispatch_next_8u(ptr @12, i32 %0, ptr %.omp.is_last, ptr %.omp.lb, ptr %.omp.ub, ptr %.omp.stride)
  %tobool = icmp ne i32 %6, 0
  br i1 %tobool, label %omp.dispatch.body, label %omp.dispatch.end

omp.dispatch.body:                                ; preds = %omp.dispatch.cond
  %7 = load i64, ptr %.omp.lb, align 8
  store i64 %7, ptr %.omp.iv, align 8
  br label %omp.inner.for.cond

omp.inner.for.cond:                               ; preds = %omp.inner.for.inc, %omp.dispatch.body
  %8 = load i64, ptr %.omp.iv, align 8, !llvm.access.group !15
  %9 = load i64, ptr %.omp.ub, align 8, !llvm.access.group !15
  %add = add i64 %9, 1
  %cmp4 = icmp ult i64 %8, %add
  br i1 %cmp4, label %omp.inner.for.body, label %omp.inner.for.end

omp.inner.for.body:                               ; preds = %omp.inner.for.cond
  %10 = load i64, ptr %.omp.iv, align 8, !llvm.access.group !15
  %mul = mul i64 %10, 1
  %add5 = add i64 0, %mul
  store i64 %add5, ptr %i3, align 8, !llvm.access.group !15
  %11 = load i64, ptr %i3, align 8, !llvm.access.group !15
  call void @use(i64 noundef %11), !llvm.access.group !15
  br label %omp.body.continue

omp.body.continue:                                ; preds = %omp.inner.for.body
  br label %omp.inner.for.inc

omp.inner.for.inc:                                ; preds = %omp.body.continue
  %12 = load i64, ptr %.omp.iv, align 8, !llvm.access.group !15
  %add6 = add i64 %12, 1
  store i64 %add6, ptr %.omp.iv, align 8, !llvm.access.group !15
  br label %omp.inner.for.cond, !llvm.loop !16

omp.inner.for.end:                                ; preds = %omp.inner.for.cond
  br label %omp.dispatch.inc

omp.dispatch.inc:                                 ; preds = %omp.inner.for.end
  br label %omp.dispatch.cond

omp.dispatch.end:                                 ; preds = %omp.dispatch.cond
  call void @__kmpc_dispatch_deinit(ptr @12, i32 %0)
  br label %omp.precond.end

omp.precond.end:                                  ; preds = %omp.dispatch.end, %entry
  call void @__kmpc_barrier(ptr @13, i32 %0)
  ret void
}

declare void @__kmpc_dispatch_init_8u(ptr, i32, i32, i64, i64, i64, i64) #1

declare i32 @__kmpc_dispatch_next_8u(ptr, i32, ptr, ptr, ptr, ptr) #1

define dso_local void @runtime(i32 noundef %n) #0 {
entry:
  %n.addr = alloca i32, align 4
  %.omp.iv = alloca i32, align 4
  %tmp = alloca i32, align 4
  %.capture_expr. = alloca i32, align 4
  %.capture_expr.1 = alloca i32, align 4
  %i = alloca i32, align 4
  %.omp.lb = alloca i32, align 4
  %.omp.ub = alloca i32, align 4
  %.omp.stride = alloca i32, align 4
  %.omp.is_last = alloca i32, align 4
  %i3 = alloca i32, align 4
  %0 = call i32 @__kmpc_global_thread_num(ptr @15)
  store i32 %n, ptr %n.addr, align 4
  %1 = load i32, ptr %n.addr, align 4
  store i32 %1, ptr %.capture_expr., align 4
  %2 = load i32, ptr %.capture_expr., align 4
  %sub = sub nsw i32 %2, 0
  %div = sdiv i32 %sub, 1
  %sub2 = sub nsw i32 %div, 1
  store i32 %sub2, ptr %.capture_expr.1, align 4
  store i32 0, ptr %i, align 4
  %3 = load i32, ptr %.capture_expr., align 4
  %cmp = icmp slt i32 0, %3
  br i1 %cmp, label %omp.precond.then, label %omp.precond.end

omp.precond.then:                                 ; preds = %entry
  store i32 0, ptr %.omp.lb, align 4
  %4 = load i32, ptr %.capture_expr.1, align 4
  store i32 %4, ptr %.omp.ub, align 4
  store i32 1, ptr %.omp.stride, align 4
  store i32 0, ptr %.omp.is_last, align 4
  %5 = load i32, ptr %.capture_expr.1, align 4
  call void @__kmpc_dispatch_init_4(ptr @15, i32 %0, i32 1073741861, i32 0, i32 %5, i32 1, i32 1)
  br label %omp.dispatch.cond

omp.dispatch.cond:                                ; preds = %omp.dispatch.inc, %omp.precond.then
  %6 = call i32 @__kmpc_dispatch_next_4(ptr @15, i32 %0, ptr %.omp.is_last, ptr %.omp.lb, ptr %.omp.ub, ptr %.omp.stride)
  %tobool = icmp ne i32 %6, 0
  br i1 %tobool, label %omp.dispatch.body, label %omp.dispatch.end

omp.dispatch.body:                                ; preds = %omp.dispatch.cond
  %7 = load i32, ptr %.omp.lb, align 4
  store i32 %7, ptr %.omp.iv, align 4
  br label %omp.inner.for.cond

omp.inner.for.cond:                               ; preds = %omp.inner.for.inc, %omp.dispatch.body
  %8 = load i32, ptr %.omp.iv, align 4, !llvm.access.group !18
  %9 = load i32, ptr %.omp.ub, align 4, !llvm.access.group !18
  %cmp4 = icmp sle i32 %8, %9
  br i1 %cmp4, label %omp.inner.for.body, label %omp.inner.for.end

omp.inner.for.body:                               ; preds = %omp.inner.for.cond
  %10 = load i32, ptr %.omp.iv, align 4, !llvm.access.group !18
  %mul = mul nsw i32 %10, 1
  %add = add nsw i32 0, %mul
  store i32 %add, ptr %i3, align 4, !llvm.access.group !18
  %11 = load i32, ptr %i3, align 4, !llvm.access.group !18
  %conv = sext i32 %11 to i64
  call void @use(i64 noundef %conv), !llvm.access.group !18
  br label %omp.body.continue

omp.body.continue:                                ; preds = %omp.inner.for.body
  br label %omp.inner.for.inc

omp.inner.for.inc:                                ; preds = %omp.body.continue
  %12 = load i32, ptr %.omp.iv, align 4, !llvm.access.group !18
  %add5 = add nsw i32 %12, 1
  store i32 %add5, ptr %.omp.iv, align 4, !llvm.access.group !18
  br label %omp.inner.for.cond, !llvm.loop !19

omp.inner.for.end:                                ; preds = %omp.inner.for.cond
  br label %omp.dispatch.inc

omp.dispatch.inc:                                 ; preds = %omp.inner.for.end
  br label %omp.dispatch.cond

omp.dispatch.end:                                 ; preds = %omp.dispatch.cond
  call void @__kmpc_dispatch_deinit(ptr @15, i32 %0)
  br label %omp.precond.end

omp.precond.end:                                  ; preds = %omp.dispatch.end, %entry
  call void @__kmpc_barrier(ptr @16, i32 %0)
  ret void
}

declare void @__kmpc_dispatch_init_4(ptr, i32, i32, i32, i32, i32, i32) #1

declare i32 @__kmpc_dispatch_next_4(ptr, i32, ptr, ptr, ptr, ptr) #1

define dso_local void @automatic(i32 noundef %n) #0 {
entry:
  %n.addr = alloca i32, align 4
  %.omp.iv = alloca i32, align 4
  %tmp = alloca i32, align 4
  %.capture_expr. = alloca i32, align 4
  %.capture_expr.1 = alloca i32, align 4
  %i = alloca i32, align 4
  %.omp.lb = alloca i32, align 4
  %.omp.ub = alloca i32, align 4
  %.omp.stride = alloca i32, align 4
  %.omp.is_last = alloca i32, align 4
  %i3 = alloca i32, align 4
  %0 = call i32 @__kmpc_global_thread_num(ptr @18)
  store i32 %n, ptr %n.addr, align 4
  %1 = load i32, ptr %n.addr, align 4
  store i32 %1, ptr %.capture_expr., align 4
  %2 = load i32, ptr %.capture_expr., align 4
  %sub = sub nsw i32 %2, 0
  %div = sdiv i32 %sub, 1
  %sub2 = sub nsw i32 %div, 1
  store i32 %sub2, ptr %.capture_expr.1, align 4
  store i32 0, ptr %i, align 4
  %3 = load i32, ptr %.capture_expr., align 4
  %cmp = icmp slt i32 0, %3
  br i1 %cmp, label %omp.precond.then, label %omp.precond.end

omp.precond.then:                                 ; preds = %entry
  store i32 0, ptr %.omp.lb, align 4
  %4 = load i32, ptr %.capture_expr.1, align 4
  store i32 %4, ptr %.omp.ub, align 4
  store i32 1, ptr %.omp.stride, align 4
  store i32 0, ptr %.omp.is_last, align 4
  %5 = load i32, ptr %.capture_expr.1, align 4
  call void @__kmpc_dispatch_init_4(ptr @18, i32 %0, i32 1073741862, i32 0, i32 %5, i32 1, i32 1)
  br label %omp.dispatch.cond

omp.dispatch.cond:                                ; preds = %omp.dispatch.inc, %omp.precond.then
  %6 = call i32 @__kmpc_dispatch_next_4(ptr @18, i32 %0, ptr %.omp.is_last, ptr %.omp.lb, ptr %.omp.ub, ptr %.omp.stride)
  %tobool = icmp ne i32 %6, 0
  br i1 %tobool, label %omp.dispatch.body, label %omp.dispatch.end

omp.dispatch.body:                                ; preds = %omp.dispatch.cond
  %7 = load i32, ptr %.omp.lb, align 4
  store i32 %7, ptr %.omp.iv, align 4
  br label %omp.inner.for.cond

omp.inner.for.cond:                               ; preds = %omp.inner.for.inc, %omp.dispatch.body
  %8 = load i32, ptr %.omp.iv, align 4, !llvm.access.group !21
  %9 = load i32, ptr %.omp.ub, align 4, !llvm.access.group !21
  %cmp4 = icmp sle i32 %8, %9
  br i1 %cmp4, label %omp.inner.for.body, label %omp.inner.for.end

omp.inner.for.body:                               ; preds = %omp.inner.for.cond
  %10 = load i32, ptr %.omp.iv, align 4, !llvm.access.group !21
  %mul = mul nsw i32 %10, 1
  %add = add nsw i32 0, %mul
  store i32 %add, ptr %i3, align 4, !llvm.access.group !21
  %11 = load i32, ptr %i3, align 4, !llvm.access.group !21
  %conv = sext i32 %11 to i64
  call void @use(i64 noundef %conv), !llvm.access.group !21
  br label %omp.body.continue

omp.body.continue:                                ; preds = %omp.inner.for.body
  br label %omp.inner.for.inc

omp.inner.for.inc:                                ; preds = %omp.body.continue
  %12 = load i32, ptr %.omp.iv, align 4, !llvm.access.group !21
  %add5 = add nsw i32 %12, 1
  store i32 %add5, ptr %.omp.iv, align 4, !llvm.access.group !21
  br label %omp.inner.for.cond, !llvm.loop !22

omp.inner.for.end:                                ; preds = %omp.inner.for.cond
  br label %omp.dispatch.inc

omp.dispatch.inc:                                 ; preds = %omp.inner.for.end
  br label %omp.dispatch.cond

omp.dispatch.end:                                 ; preds = %omp.dispatch.cond
  call void @__kmpc_dispatch_deinit(ptr @18, i32 %0)
  br label %omp.precond.end

omp.precond.end:                                  ; preds = %omp.dispatch.end, %entry
  call void @__kmpc_barrier(ptr @19, i32 %0)
  ret void
}

define dso_local void @simd_chunks(i64 noundef %n) #0 {
entry:
  %n.addr = alloca i64, align 8
  %.omp.iv = alloca i64, align 8
  %tmp = alloca i64, align 8
  %.capture_expr. = alloca i64, align 8
  %.capture_expr.1 = alloca i64, align 8
  %i = alloca i64, align 8
  %.omp.lb = alloca i64, align 8
  %.omp.ub = alloca i64, align 8
  %.omp.stride = alloca i64, align 8
  %.omp.is_last = alloca i32, align 4
  %i3 = alloca i64, align 8
  %0 = call i32 @__kmpc_global_thread_num(ptr @22)
  store i64 %n, ptr %n.addr, align 8
  %1 = load i64, ptr %n.addr, align 8
  store i64 %1, ptr %.capture_expr., align 8
  %2 = load i64, ptr %.capture_expr., align 8
  %sub = sub nsw i64 %2, 0
  %div = sdiv i64 %sub, 1
  %sub2 = sub nsw i64 %div, 1
  store i64 %sub2, ptr %.capture_expr.1, align 8
  store i64 0, ptr %i, align 8
  %3 = load i64, ptr %.capture_expr., align 8
  %cmp = icmp slt i64 0, %3
  br i1 %cmp, label %omp.precond.then, label %omp.precond.end

omp.precond.then:                                 ; preds = %entry
  store i64 0, ptr %.omp.lb, align 8
  %4 = load i64, ptr %.capture_expr.1, align 8
  store i64 %4, ptr %.omp.ub, align 8
  store i64 1, ptr %.omp.stride, align 8
  store i32 0, ptr %.omp.is_last, align 4
  call void @__kmpc_for_static_init_8(ptr @21, i32 %0, i32 45, ptr %.omp.is_last, ptr %.omp.lb, ptr %.omp.ub, ptr %.omp.stride, i64 1, i64 7)
  br label %omp.dispatch.cond

omp.dispatch.cond:                                ; preds = %omp.dispatch.inc, %omp.precond.then
  %5 = load i64, ptr %.omp.ub, align 8
  %6 = load i64, ptr %.capture_expr.1, align 8
  %cmp4 = icmp sgt i64 %5, %6
  br i1 %cmp4, label %cond.true, label %cond.false

cond.true:                                        ; preds = %omp.dispatch.cond
  %7 = load i64, ptr %.capture_expr.1, align 8
  br label %cond.end

cond.false:                                       ; preds = %omp.dispatch.cond
  %8 = load i64, ptr %.omp.ub, align 8
  br label %cond.end

cond.end:                                         ; preds = %cond.false, %cond.true
  %cond = phi i64 [ %7, %cond.true ], [ %8, %cond.false ]
  store i64 %cond, ptr %.omp.ub, align 8
  %9 = load i64, ptr %.omp.lb, align 8
  store i64 %9, ptr %.omp.iv, align 8
  %10 = load i64, ptr %.omp.iv, align 8
  %11 = load i64, ptr %.omp.ub, align 8
  %cmp5 = icmp sle i64 %10, %11
  br i1 %cmp5, label %omp.dispatch.body, label %omp.dispatch.end

omp.dispatch.body:                                ; preds = %cond.end
  br label %omp.inner.for.cond

omp.inner.for.cond:                               ; preds = %omp.inner.for.inc, %omp.dispatch.body
  %12 = load i64, ptr %.omp.iv, align 8, !llvm.access.group !24
  %13 = load i64, ptr %.omp.ub, align 8, !llvm.access.group !24
  %cmp6 = icmp sle i64 %12, %13
  br i1 %cmp6, label %omp.inner.for.body, label %omp.inner.for.end

omp.inner.for.body:                               ; preds = %omp.inner.for.cond
  %14 = load i64, ptr %.omp.iv, align 8, !llvm.access.group !24
  %mul = mul nsw i64 %14, 1
  %add = add nsw i64 0, %mul
  store i64 %add, ptr %i3, align 8, !llvm.access.group !24
  %15 = load i64, ptr %i3, align 8, !llvm.access.group !24
  call void @use(i64 noundef %15), !llvm.access.group !24
  br label %omp.body.continue

omp.body.continue:                                ; preds = %omp.inner.for.body
  br label %omp.inner.for.inc

omp.inner.for.inc:                                ; preds = %omp.body.continue
  %16 = load i64, ptr %.omp.iv, align 8, !llvm.access.group !24
  %add7 = add nsw i64 %16, 1
  store i64 %add7, ptr %.omp.iv, align 8, !llvm.access.group !24
  br label %omp.inner.for.cond, !llvm.loop !25

omp.inner.for.end:                                ; preds = %omp.inner.for.cond
  br label %omp.dispatch.inc

omp.dispatch.inc:                                 ; preds = %omp.inner.for.end
  %17 = load i64, ptr %.omp.lb, align 8
  %18 = load i64, ptr %.omp.stride, align 8
  %add8 = add nsw i64 %17, %18
  store i64 %add8, ptr %.omp.lb, align 8
  %19 = load i64, ptr %.omp.ub, align 8
  %20 = load i64, ptr %.omp.stride, align 8
  %add9 = add nsw i64 %19, %20
  store i64 %add9, ptr %.omp.ub, align 8
  br label %omp.dispatch.cond

omp.dispatch.end:                                 ; preds = %cond.end
  call void @__kmpc_for_static_fini(ptr @21, i32 %0)
  %21 = load i32, ptr %.omp.is_last, align 4
  %22 = icmp ne i32 %21, 0
  br i1 %22, label %.omp.final.then, label %.omp.final.done

.omp.final.then:                                  ; preds = %omp.dispatch.end
  %23 = load i64, ptr %.capture_expr., align 8
  %sub10 = sub nsw i64 %23, 0
  %div11 = sdiv i64 %sub10, 1
  %mul12 = mul nsw i64 %div11, 1
  %add13 = add nsw i64 0, %mul12
  store i64 %add13, ptr %i3, align 8
  br label %.omp.final.done

.omp.final.done:                                  ; preds = %.omp.final.then, %omp.dispatch.end
  br label %omp.precond.end

omp.precond.end:                                  ; preds = %.omp.final.done, %entry
  call void @__kmpc_barrier(ptr @23, i32 %0)
  ret void
}

declare void @__kmpc_for_static_init_8(ptr, i32, i32, ptr, ptr, ptr, ptr, i64, i64) #1

define dso_local void @ordered(i32 noundef %n) #0 {
entry:
  %n.addr = alloca i32, align 4
  %.omp.iv = alloca i32, align 4
  %tmp = alloca i32, align 4
  %.capture_expr. = alloca i32, align 4
  %.capture_expr.1 = alloca i32, align 4
  %i = alloca i32, align 4
  %.omp.lb = alloca i32, align 4
  %.omp.ub = alloca i32, align 4
  %.omp.stride = alloca i32, align 4
  %.omp.is_last = alloca i32, align 4
  %i3 = alloca i32, align 4
  %0 = call i32 @__kmpc_global_thread_num(ptr @25)
  store i32 %n, ptr %n.addr, align 4
  %1 = load i32, ptr %n.addr, align 4
  store i32 %1, ptr %.capture_expr., align 4
  %2 = load i32, ptr %.capture_expr., align 4
  %sub = sub nsw i32 %2, 0
  %div = sdiv i32 %sub, 1
  %sub2 = sub nsw i32 %div, 1
  store i32 %sub2, ptr %.capture_expr.1, align 4
  store i32 0, ptr %i, align 4
  %3 = load i32, ptr %.capture_expr., align 4
  %cmp = icmp slt i32 0, %3
  br i1 %cmp, label %omp.precond.then, label %omp.precond.end

omp.precond.then:                                 ; preds = %entry
  store i32 0, ptr %.omp.lb, align 4
  %4 = load i32, ptr %.capture_expr.1, align 4
  store i32 %4, ptr %.omp.ub, align 4
  store i32 1, ptr %.omp.stride, align 4
  store i32 0, ptr %.omp.is_last, align 4
  %5 = load i32, ptr %.capture_expr.1, align 4
  call void @__kmpc_dispatch_init_4(ptr @25, i32 %0, i32 1073741891, i32 0, i32 %5, i32 1, i32 1)
  br label %omp.dispatch.cond

omp.dispatch.cond:                                ; preds = %omp.dispatch.inc, %omp.precond.then
  %6 = call i32 @__kmpc_dispatch_next_4(ptr @25, i32 %0, ptr %.omp.is_last, ptr %.omp.lb, ptr %.omp.ub, ptr %.omp.stride)
  %tobool = icmp ne i32 %6, 0
  br i1 %tobool, label %omp.dispatch.body, label %omp.dispatch.end

omp.dispatch.body:                                ; preds = %omp.dispatch.cond
  %7 = load i32, ptr %.omp.lb, align 4
  store i32 %7, ptr %.omp.iv, align 4
  br label %omp.inner.for.cond

omp.inner.for.cond:                               ; preds = %omp.inner.for.inc, %omp.dispatch.body
  %8 = load i32, ptr %.omp.iv, align 4
  %9 = load i32, ptr %.omp.ub, align 4
  %cmp4 = icmp sle i32 %8, %9
  br i1 %cmp4, label %omp.inner.for.body, label %omp.inner.for.end

omp.inner.for.body:                               ; preds = %omp.inner.for.cond
  %10 = load i32, ptr %.omp.iv, align 4
  %mul = mul nsw i32 %10, 1
  %add = add nsw i32 0, %mul
  store i32 %add, ptr %i3, align 4
  %11 = load i32, ptr %i3, align 4
  %conv = sext i32 %11 to i64
  call void @use(i64 noundef %conv)
  br label %omp.body.continue

omp.body.continue:                                ; preds = %omp.inner.for.body
  br label %omp.inner.for.inc

omp.inner.for.inc:                                ; preds = %omp.body.continue
  %12 = load i32, ptr %.omp.iv, align 4
  %add5 = add nsw i32 %12, 1
  store i32 %add5, ptr %.omp.iv, align 4
  call void @__kmpc_dispatch_fini_4(ptr @25, i32 %0)
  br label %omp.inner.for.cond

omp.inner.for.end:                                ; preds = %omp.inner.for.cond
  br label %omp.dispatch.inc

omp.dispatch.inc:                                 ; preds = %omp.inner.for.end
  br label %omp.dispatch.cond

omp.dispatch.end:                                 ; preds = %omp.dispatch.cond
  call void @__kmpc_dispatch_deinit(ptr @25, i32 %0)
  br label %omp.precond.end

omp.precond.end:                                  ; preds = %omp.dispatch.end, %entry
  call void @__kmpc_barrier(ptr @26, i32 %0)
  ret void
}

declare void @__kmpc_dispatch_fini_4(ptr, i32) #1

define dso_local void @monotonic(i32 noundef %n) #0 {
entry:
  %n.addr = alloca i32, align 4
  %.omp.iv = alloca i32, align 4
  %tmp = alloca i32, align 4
  %.capture_expr. = alloca i32, align 4
  %.capture_expr.1 = alloca i32, align 4
  %i = alloca i32, align 4
  %.omp.lb = alloca i32, align 4
  %.omp.ub = alloca i32, align 4
  %.omp.stride = alloca i32, align 4
  %.omp.is_last = alloca i32, align 4
  %i3 = alloca i32, align 4
  %0 = call i32 @__kmpc_global_thread_num(ptr @28)
  store i32 %n, ptr %n.addr, align 4
  %1 = load i32, ptr %n.addr, align 4
  store i32 %1, ptr %.capture_expr., align 4
  %2 = load i32, ptr %.capture_expr., align 4
  %sub = sub nsw i32 %2, 0
  %div = sdiv i32 %sub, 1
  %sub2 = sub nsw i32 %div, 1
  store i32 %sub2, ptr %.capture_expr.1, align 4
  store i32 0, ptr %i, align 4
  %3 = load i32, ptr %.capture_expr., align 4
  %cmp = icmp slt i32 0, %3
  br i1 %cmp, label %omp.precond.then, label %omp.precond.end

omp.precond.then:                                 ; preds = %entry
  store i32 0, ptr %.omp.lb, align 4
  %4 = load i32, ptr %.capture_expr.1, align 4
  store i32 %4, ptr %.omp.ub, align 4
  store i32 1, ptr %.omp.stride, align 4
  store i32 0, ptr %.omp.is_last, align 4
  %5 = load i32, ptr %.capture_expr.1, align 4
  call void @__kmpc_dispatch_init_4(ptr @28, i32 %0, i32 536870947, i32 0, i32 %5, i32 1, i32 1)
  br label %omp.dispatch.cond

omp.dispatch.cond:                                ; preds = %omp.dispatch.inc, %omp.precond.then
  %6 = call i32 @__kmpc_dispatch_next_4(ptr @28, i32 %0, ptr %.omp.is_last, ptr %.omp.lb, ptr %.omp.ub, ptr %.omp.stride)
  %tobool = icmp ne i32 %6, 0
  br i1 %tobool, label %omp.dispatch.body, label %omp.dispatch.end

omp.dispatch.body:                                ; preds = %omp.dispatch.cond
  %7 = load i32, ptr %.omp.lb, align 4
  store i32 %7, ptr %.omp.iv, align 4
  br label %omp.inner.for.cond

omp.inner.for.cond:                               ; preds = %omp.inner.for.inc, %omp.dispatch.body
  %8 = load i32, ptr %.omp.iv, align 4
  %9 = load i32, ptr %.omp.ub, align 4
  %cmp4 = icmp sle i32 %8, %9
  br i1 %cmp4, label %omp.inner.for.body, label %omp.inner.for.end

omp.inner.for.body:                               ; preds = %omp.inner.for.cond
  %10 = load i32, ptr %.omp.iv, align 4
  %mul = mul nsw i32 %10, 1
  %add = add nsw i32 0, %mul
  store i32 %add, ptr %i3, align 4
  %11 = load i32, ptr %i3, align 4
  %conv = sext i32 %11 to i64
  call void @use(i64 noundef %conv)
  br label %omp.body.continue

omp.body.continue:                                ; preds = %omp.inner.for.body
  br label %omp.inner.for.inc

omp.inner.for.inc:                                ; preds = %omp.body.continue
  %12 = load i32, ptr %.omp.iv, align 4
  %add5 = add nsw i32 %12, 1
  store i32 %add5, ptr %.omp.iv, align 4
  br label %omp.inner.for.cond

omp.inner.for.end:                                ; preds = %omp.inner.for.cond
  br label %omp.dispatch.inc

omp.dispatch.inc:                                 ; preds = %omp.inner.for.end
  br label %omp.dispatch.cond

omp.dispatch.end:                                 ; preds = %omp.dispatch.cond
  call void @__kmpc_dispatch_deinit(ptr @28, i32 %0)
  br label %omp.precond.end

omp.precond.end:                                  ; preds = %omp.dispatch.end, %entry
  call void @__kmpc_barrier(ptr @29, i32 %0)
  ret void
}

define dso_local void @team_blocks(i64 noundef %n) #0 {
entry:
  %n.addr = alloca i64, align 8
  %.omp.iv = alloca i64, align 8
  %tmp = alloca i64, align 8
  %.capture_expr. = alloca i64, align 8
  %.capture_expr.1 = alloca i64, align 8
  %i = alloca i64, align 8
  %.omp.lb = alloca i64, align 8
  %.omp.ub = alloca i64, align 8
  %.omp.stride = alloca i64, align 8
  %.omp.is_last = alloca i32, align 4
  %i3 = alloca i64, align 8
  %0 = call i32 @__kmpc_global_thread_num(ptr @32)
  store i64 %n, ptr %n.addr, align 8
  %1 = load i64, ptr %n.addr, align 8
  store i64 %1, ptr %.capture_expr., align 8
  %2 = load i64, ptr %.capture_expr., align 8
  %sub = sub i64 %2, 0
  %div = udiv i64 %sub, 1
  %sub2 = sub i64 %div, 1
  store i64 %sub2, ptr %.capture_expr.1, align 8
  store i64 0, ptr %i, align 8
  %3 = load i64, ptr %.capture_expr., align 8
  %cmp = icmp ult i64 0, %3
  br i1 %cmp, label %omp.precond.then, label %omp.precond.end

omp.precond.then:                                 ; preds = %entry
  store i64 0, ptr %.omp.lb, align 8
  %4 = load i64, ptr %.capture_expr.1, align 8
  store i64 %4, ptr %.omp.ub, align 8
  store i64 1, ptr %.omp.stride, align 8
  store i32 0, ptr %.omp.is_last, align 4
  call void @__kmpc_for_static_init_8u(ptr @31, i32 %0, i32 92, ptr %.omp.is_last, ptr %.omp.lb, ptr %.omp.ub, ptr %.omp.stride, i64 1, i64 1)
  %5 = load i64, ptr %.omp.ub, align 8
  %6 = load i64, ptr %.capture_expr.1, align 8
  %cmp4 = icmp ugt i64 %5, %6
  br i1 %cmp4, label %cond.true, label %cond.false

cond.true:                                        ; preds = %omp.precond.then
  %7 = load i64, ptr %.capture_expr.1, align 8
  br label %cond.end

cond.false:                                       ; preds = %omp.precond.then
  %8 = load i64, ptr %.omp.ub, align 8
  br label %cond.end

cond.end:                                         ; preds = %cond.false, %cond.true
  %cond = phi i64 [ %7, %cond.true ], [ %8, %cond.false ]
  store i64 %cond, ptr %.omp.ub, align 8
  %9 = load i64, ptr %.omp.lb, align 8
  store i64 %9, ptr %.omp.iv, align 8
  br label %omp.inner.for.cond

omp.inner.for.cond:                               ; preds = %omp.inner.for.inc, %cond.end
  %10 = load i64, ptr %.omp.iv, align 8
  %11 = load i64, ptr %.omp.ub, align 8
  %add = add i64 %11, 1
  %cmp5 = icmp ult i64 %10, %add
  br i1 %cmp5, label %omp.inner.for.body, label %omp.inner.for.end

omp.inner.for.body:                               ; preds = %omp.inner.for.cond
  %12 = load i64, ptr %.omp.iv, align 8
  %mul = mul i64 %12, 1
  %add6 = add i64 0, %mul
  store i64 %add6, ptr %i3, align 8
  %13 = load i64, ptr %i3, align 8
  call void @use(i64 noundef %13)
  br label %omp.body.continue

omp.body.continue:                                ; preds = %omp.inner.for.body
  br label %omp.inner.for.inc

omp.inner.for.inc:                                ; preds = %omp.body.continue
  %14 = load i64, ptr %.omp.iv, align 8
  %add7 = add i64 %14, 1
  store i64 %add7, ptr %.omp.iv, align 8
  br label %omp.inner.for.cond

omp.inner.for.end:                                ; preds = %omp.inner.for.cond
  br label %omp.loop.exit

omp.loop.exit:                                    ; preds = %omp.inner.for.end
  call void @__kmpc_for_static_fini(ptr @31, i32 %0)
  br label %omp.precond.end

omp.precond.end:                                  ; preds = %omp.loop.exit, %entry
  ret void
}

declare void @__kmpc_for_static_init_8u(ptr, i32, i32, ptr, ptr, ptr, ptr, i64, i64) #1

define dso_local void @team_chunks(i32 noundef %n) #0 {
entry:
  %n.addr = alloca i32, align 4
  %.omp.iv = alloca i32, align 4
  %tmp = alloca i32, align 4
  %.capture_expr. = alloca i32, align 4
  %.capture_expr.1 = alloca i32, align 4
  %i = alloca i32, align 4
  %.omp.lb = alloca i32, align 4
  %.omp.ub = alloca i32, align 4
  %.omp.stride = alloca i32, align 4
  %.omp.is_last = alloca i32, align 4
  %i3 = alloca i32, align 4
  %0 = call i32 @__kmpc_global_thread_num(ptr @35)
  store i32 %n, ptr %n.addr, align 4
  %1 = load i32, ptr %n.addr, align 4
  store i32 %1, ptr %.capture_expr., align 4
  %2 = load i32, ptr %.capture_expr., align 4
  %sub = sub nsw i32 %2, 0
  %div = sdiv i32 %sub, 1
  %sub2 = sub nsw i32 %div, 1
  store i32 %sub2, ptr %.capture_expr.1, align 4
  store i32 0, ptr %i, align 4
  %3 = load i32, ptr %.capture_expr., align 4
  %cmp = icmp slt i32 0, %3
  br i1 %cmp, label %omp.precond.then, label %omp.precond.end

omp.precond.then:                                 ; preds = %entry
  store i32 0, ptr %.omp.lb, align 4
  %4 = load i32, ptr %.capture_expr.1, align 4
  store i32 %4, ptr %.omp.ub, align 4
  store i32 1, ptr %.omp.stride, align 4
  store i32 0, ptr %.omp.is_last, align 4
  call void @__kmpc_for_static_init_4(ptr @34, i32 %0, i32 91, ptr %.omp.is_last, ptr %.omp.lb, ptr %.omp.ub, ptr %.omp.stride, i32 1, i32 7)
  br label %omp.dispatch.cond

omp.dispatch.cond:                                ; preds = %omp.dispatch.inc, %omp.precond.then
  %5 = load i32, ptr %.omp.ub, align 4
  %6 = load i32, ptr %.capture_expr.1, align 4
  %cmp4 = icmp sgt i32 %5, %6
  br i1 %cmp4, label %cond.true, label %cond.false

cond.true:                                        ; preds = %omp.dispatch.cond
  %7 = load i32, ptr %.capture_expr.1, align 4
  br label %cond.end

cond.false:                                       ; preds = %omp.dispatch.cond
  %8 = load i32, ptr %.omp.ub, align 4
  br label %cond.end

cond.end:                                         ; preds = %cond.false, %cond.true
  %cond = phi i32 [ %7, %cond.true ], [ %8, %cond.false ]
  store i32 %cond, ptr %.omp.ub, align 4
  %9 = load i32, ptr %.omp.lb, align 4
  store i32 %9, ptr %.omp.iv, align 4
  %10 = load i32, ptr %.omp.iv, align 4
  %11 = load i32, ptr %.omp.ub, align 4
  %cmp5 = icmp sle i32 %10, %11
  br i1 %cmp5, label %omp.dispatch.body, label %omp.dispatch.end

omp.dispatch.body:                                ; preds = %cond.end
  br label %omp.inner.for.cond

omp.inner.for.cond:                               ; preds = %omp.inner.for.inc, %omp.dispatch.body
  %12 = load i32, ptr %.omp.iv, align 4, !llvm.access.group !28
  %13 = load i32, ptr %.omp.ub, align 4, !llvm.access.group !28
  %cmp6 = icmp sle i32 %12, %13
  br i1 %cmp6, label %omp.inner.for.body, label %omp.inner.for.end

omp.inner.for.body:                               ; preds = %omp.inner.for.cond
  %14 = load i32, ptr %.omp.iv, align 4, !llvm.access.group !28
  %mul = mul nsw i32 %14, 1
  %add = add nsw i32 0, %mul
  store i32 %add, ptr %i3, align 4, !llvm.access.group !28
  %15 = load i32, ptr %i3, align 4, !llvm.access.group !28
  %conv = sext i32 %15 to i64
  call void @use(i64 noundef %conv), !llvm.access.group !28
  br label %omp.body.continue

omp.body.continue:                                ; preds = %omp.inner.for.body
  br label %omp.inner.for.inc

omp.inner.for.inc:                                ; preds = %omp.body.continue
  %16 = load i32, ptr %.omp.iv, align 4, !llvm.access.group !28
  %add7 = add nsw i32 %16, 1
  store i32 %add7, ptr %.omp.iv, align 4, !llvm.access.group !28
  br label %omp.inner.for.cond, !llvm.loop !29

omp.inner.for.end:                                ; preds = %omp.inner.for.cond
  br label %omp.dispatch.inc

omp.dispatch.inc:                                 ; preds = %omp.inner.for.end
  %17 = load i32, ptr %.omp.lb, align 4
  %18 = load i32, ptr %.omp.stride, align 4
  %add8 = add nsw i32 %17, %18
  store i32 %add8, ptr %.omp.lb, align 4
  %19 = load i32, ptr %.omp.ub, align 4
  %20 = load i32, ptr %.omp.stride, align 4
  %add9 = add nsw i32 %19, %20
  store i32 %add9, ptr %.omp.ub, align 4
  br label %omp.dispatch.cond

omp.dispatch.end:                                 ; preds = %cond.end
  call void @__kmpc_for_static_fini(ptr @34, i32 %0)
  br label %omp.precond.end

omp.precond.end:                                  ; preds = %omp.dispatch.end, %entry
  ret void
}

define dso_local void @spmd(i32 noundef %n) #0 {
entry:
  %n.addr = alloca i32, align 4
  %sum = alloca double, align 8
  %product = alloca double, align 8
  %any = alloca i8, align 1
  %n.casted = alloca i64, align 8
  %.offload_baseptrs = alloca [5 x ptr], align 8
  %.offload_ptrs = alloca [5 x ptr], align 8
  %.offload_mappers = alloca [5 x ptr], align 8
  %tmp = alloca i32, align 4
  %.capture_expr. = alloca i32, align 4
  %.capture_expr.1 = alloca i32, align 4
  %kernel_args = alloca %struct.__tgt_kernel_arguments, align 8
  store i32 %n, ptr %n.addr, align 4
  store double 0.000000e+00, ptr %sum, align 8
  store double 1.000000e+00, ptr %product, align 8
  store i8 0, ptr %any, align 1
  %0 = load i32, ptr %n.addr, align 4
  store i32 %0, ptr %n.casted, align 4
  %1 = load i64, ptr %n.casted, align 8
  %2 = getelementptr inbounds [5 x ptr], ptr %.offload_baseptrs, i32 0, i32 0
  store i64 %1, ptr %2, align 8
  %3 = getelementptr inbounds [5 x ptr], ptr %.offload_ptrs, i32 0, i32 0
  store i64 %1, ptr %3, align 8
  %4 = getelementptr inbounds [5 x ptr], ptr %.offload_mappers, i64 0, i64 0
  store ptr null, ptr %4, align 8
  %5 = getelementptr inbounds [5 x ptr], ptr %.offload_baseptrs, i32 0, i32 1
  store ptr %sum, ptr %5, align 8
  %6 = getelementptr inbounds [5 x ptr], ptr %.offload_ptrs, i32 0, i32 1
  store ptr %sum, ptr %6, align 8
  %7 = getelementptr inbounds [5 x ptr], ptr %.offload_mappers, i64 0, i64 1
  store ptr null, ptr %7, align 8
  %8 = getelementptr inbounds [5 x ptr], ptr %.offload_baseptrs, i32 0, i32 2
  store ptr %product, ptr %8, align 8
  %9 = getelementptr inbounds [5 x ptr], ptr %.offload_ptrs, i32 0, i32 2
  store ptr %product, ptr %9, align 8
  %10 = getelementptr inbounds [5 x ptr], ptr %.offload_mappers, i64 0, i64 2
  store ptr null, ptr %10, align 8
  %11 = getelementptr inbounds [5 x ptr], ptr %.offload_baseptrs, i32 0, i32 3
  store ptr %any, ptr %11, align 8
  %12 = getelementptr inbounds [5 x ptr], ptr %.offload_ptrs, i32 0, i32 3
  store ptr %any, ptr %12, align 8
  %13 = getelementptr inbounds [5 x ptr], ptr %.offload_mappers, i64 0, i64 3
  store ptr null, ptr %13, align 8
  %14 = getelementptr inbounds [5 x ptr], ptr %.offload_baseptrs, i32 0, i32 4
  store ptr null, ptr %14, align 8
  %15 = getelementptr inbounds [5 x ptr], ptr %.offload_ptrs, i32 0, i32 4
  store ptr null, ptr %15, align 8
  %16 = getelementptr inbounds [5 x ptr], ptr %.offload_mappers, i64 0, i64 4
  store ptr null, ptr %16, align 8
  %17 = getelementptr inbounds [5 x ptr], ptr %.offload_baseptrs, i32 0, i32 0
  %18 = getelementptr inbounds [5 x ptr], ptr %.offload_ptrs, i32 0, i32 0
  %19 = load i32, ptr %n.addr, align 4
  store i32 %19, ptr %.capture_expr., align 4
  %20 = load i32, ptr %.capture_expr., align 4
  %sub = sub nsw i32 %20, 0
  %div = sdiv i32 %sub, 1
  %sub2 = sub nsw i32 %div, 1
  store i32 %sub2, ptr %.capture_expr.1, align 4
  %21 = load i32, ptr %.capture_expr.1, align 4
  %add = add nsw i32 %21, 1
  %22 = zext i32 %add to i64
  %23 = getelementptr inbounds nuw %struct.__tgt_kernel_arguments, ptr %kernel_args, i32 0, i32 0
  store i32 5, ptr %23, align 4
  %24 = getelementptr inbounds nuw %struct.__tgt_kernel_arguments, ptr %kernel_args, i32 0, i32 1
  store i32 5, ptr %24, align 4
  %25 = getelementptr inbounds nuw %struct.__tgt_kernel_arguments, ptr %kernel_args, i32 0, i32 2
  store ptr %17, ptr %25, align 8
  %26 = getelementptr inbounds nuw %struct.__tgt_kernel_arguments, ptr %kernel_args, i32 0, i32 3
  store ptr %18, ptr %26, align 8
  %27 = getelementptr inbounds nuw %struct.__tgt_kernel_arguments, ptr %kernel_args, i32 0, i32 4
  store ptr @.offload_sizes, ptr %27, align 8
  %28 = getelementptr inbounds nuw %struct.__tgt_kernel_arguments, ptr %kernel_args, i32 0, i32 5
  store ptr @.offload_maptypes, ptr %28, align 8
  %29 = getelementptr inbounds nuw %struct.__tgt_kernel_arguments, ptr %kernel_args, i32 0, i32 6
  store ptr @.offload_mapnames, ptr %29, align 8
  %30 = getelementptr inbounds nuw %struct.__tgt_kernel_arguments, ptr %kernel_args, i32 0, i32 7
  store ptr null, ptr %30, align 8
  %31 = getelementptr inbounds nuw %struct.__tgt_kernel_arguments, ptr %kernel_args, i32 0, i32 8
  store i64 %22, ptr %31, align 8
  %32 = getelementptr inbounds nuw %struct.__tgt_kernel_arguments, ptr %kernel_args, i32 0, i32 9
  store i64 0, ptr %32, align 8
  %33 = getelementptr inbounds nuw %struct.__tgt_kernel_arguments, ptr %kernel_args, i32 0, i32 10
  store [3 x i32] [i32 11, i32 0, i32 0], ptr %33, align 4
  %34 = getelementptr inbounds nuw %struct.__tgt_kernel_arguments, ptr %kernel_args, i32 0, i32 11
  store [3 x i32] [i32 96, i32 0, i32 0], ptr %34, align 4
  %35 = getelementptr inbounds nuw %struct.__tgt_kernel_arguments, ptr %kernel_args, i32 0, i32 12
  store i32 0, ptr %35, align 4
  %36 = call i32 @__tgt_target_kernel(ptr @42, i64 -1, i32 11, i32 96, ptr @.__omp_offloading_fe00_510371_spmd_l28.region_id, ptr %kernel_args)
  %37 = icmp ne i32 %36, 0
  br i1 %37, label %omp_offload.failed, label %omp_offload.cont

omp_offload.failed:                               ; preds = %entry
  call void @__omp_offloading_fe00_510371_spmd_l28(i64 %1, ptr %sum, ptr %product, ptr %any, ptr null) #1
  br label %omp_offload.cont

omp_offload.cont:                                 ; preds = %omp_offload.failed, %entry
  ret void
}

define internal void @__omp_offloading_fe00_510371_spmd_l28(i64 noundef %n, ptr noundef nonnull align 8 dereferenceable(8) %sum, ptr noundef nonnull align 8 dereferenceable(8) %product, ptr noundef nonnull align 1 dereferenceable(1) %any, ptr noalias noundef %dyn_ptr) #4 {
entry:
  %n.addr = alloca i64, align 8
  %sum.addr = alloca ptr, align 8
  %product.addr = alloca ptr, align 8
  %any.addr = alloca ptr, align 8
  %dyn_ptr.addr = alloca ptr, align 8
  %n.casted = alloca i64, align 8
  %0 = call i32 @__kmpc_global_thread_num(ptr @42)
  store i64 %n, ptr %n.addr, align 8
  store ptr %sum, ptr %sum.addr, align 8
  store ptr %product, ptr %product.addr, align 8
  store ptr %any, ptr %any.addr, align 8
  store ptr %dyn_ptr, ptr %dyn_ptr.addr, align 8
  %1 = load ptr, ptr %sum.addr, align 8, !nonnull !31, !align !32
  %2 = load ptr, ptr %product.addr, align 8, !nonnull !31, !align !32
  %3 = load ptr, ptr %any.addr, align 8, !nonnull !31
  call void @__kmpc_push_num_teams(ptr @42, i32 %0, i32 11, i32 96)
  %4 = load i32, ptr %n.addr, align 4
  store i32 %4, ptr %n.casted, align 4
  %5 = load i64, ptr %n.casted, align 8
  call void (ptr, i32, ptr, ...) @__kmpc_fork_teams(ptr @42, i32 4, ptr @__omp_offloading_fe00_510371_spmd_l28.omp_outlined, i64 %5, ptr %1, ptr %2, ptr %3)
  ret void
}

define internal void @__omp_offloading_fe00_510371_spmd_l28.omp_outlined(ptr noalias noundef %.global_tid., ptr noalias noundef %.bound_tid., i64 noundef %n, ptr noundef nonnull align 8 dereferenceable(8) %sum, ptr noundef nonnull align 8 dereferenceable(8) %product, ptr noundef nonnull align 1 dereferenceable(1) %any) #4 {
entry:
  %.global_tid..addr = alloca ptr, align 8
  %.bound_tid..addr = alloca ptr, align 8
  %n.addr = alloca i64, align 8
  %sum.addr = alloca ptr, align 8
  %product.addr = alloca ptr, align 8
  %any.addr = alloca ptr, align 8
  %sum1 = alloca double, align 8
  %product2 = alloca double, align 8
  %any3 = alloca i8, align 1
  %.omp.iv = alloca i32, align 4
  %tmp = alloca i32, align 4
  %.capture_expr. = alloca i32, align 4
  %.capture_expr.4 = alloca i32, align 4
  %i = alloca i32, align 4
  %.omp.comb.lb = alloca i32, align 4
  %.omp.comb.ub = alloca i32, align 4
  %.omp.stride = alloca i32, align 4
  %.omp.is_last = alloca i32, align 4
  %i6 = alloca i32, align 4
  %n.casted = alloca i64, align 8
  %.omp.reduction.red_list = alloca [3 x ptr], align 8
  %atomic-temp = alloca double, align 8
  %tmp12 = alloca double, align 8
  %atomic-temp17 = alloca i8, align 1
  %tmp18 = alloca i8, align 1
  store ptr %.global_tid., ptr %.global_tid..addr, align 8
  store ptr %.bound_tid., ptr %.bound_tid..addr, align 8
  store i64 %n, ptr %n.addr, align 8
  store ptr %sum, ptr %sum.addr, align 8
  store ptr %product, ptr %product.addr, align 8
  store ptr %any, ptr %any.addr, align 8
  %0 = load ptr, ptr %sum.addr, align 8, !nonnull !31, !align !32
  %1 = load ptr, ptr %product.addr, align 8, !nonnull !31, !align !32
  %2 = load ptr, ptr %any.addr, align 8, !nonnull !31
  store double 0.000000e+00, ptr %sum1, align 8
  store double 1.000000e+00, ptr %product2, align 8
  store i8 0, ptr %any3, align 1
  %3 = load i32, ptr %n.addr, align 4
  store i32 %3, ptr %.capture_expr., align 4
  %4 = load i32, ptr %.capture_expr., align 4
  %sub = sub nsw i32 %4, 0
  %div = sdiv i32 %sub, 1
  %sub5 = sub nsw i32 %div, 1
  store i32 %sub5, ptr %.capture_expr.4, align 4
  store i32 0, ptr %i, align 4
  %5 = load i32, ptr %.capture_expr., align 4
  %cmp = icmp slt i32 0, %5
  br i1 %cmp, label %omp.precond.then, label %omp.precond.end

omp.precond.then:                                 ; preds = %entry
  store i32 0, ptr %.omp.comb.lb, align 4
  %6 = load i32, ptr %.capture_expr.4, align 4
  store i32 %6, ptr %.omp.comb.ub, align 4
  store i32 1, ptr %.omp.stride, align 4
  store i32 0, ptr %.omp.is_last, align 4
  %7 = load ptr, ptr %.global_tid..addr, align 8
  %8 = load i32, ptr %7, align 4
  call void @__kmpc_for_static_init_4(ptr @37, i32 %8, i32 92, ptr %.omp.is_last, ptr %.omp.comb.lb, ptr %.omp.comb.ub, ptr %.omp.stride, i32 1, i32 1)
  %9 = load i32, ptr %.omp.comb.ub, align 4
  %10 = load i32, ptr %.capture_expr.4, align 4
  %cmp7 = icmp sgt i32 %9, %10
  br i1 %cmp7, label %cond.true, label %cond.false

cond.true:                                        ; preds = %omp.precond.then
  %11 = load i32, ptr %.capture_expr.4, align 4
  br label %cond.end

cond.false:                                       ; preds = %omp.precond.then
  %12 = load i32, ptr %.omp.comb.ub, align 4
  br label %cond.end

cond.end:                                         ; preds = %cond.false, %cond.true
  %cond = phi i32 [ %11, %cond.true ], [ %12, %cond.false ]
  store i32 %cond, ptr %.omp.comb.ub, align 4
  %13 = load i32, ptr %.omp.comb.lb, align 4
  store i32 %13, ptr %.omp.iv, align 4
  br label %omp.inner.for.cond

omp.inner.for.cond:                               ; preds = %omp.inner.for.inc, %cond.end
  %14 = load i32, ptr %.omp.iv, align 4
  %15 = load i32, ptr %.omp.comb.ub, align 4
  %cmp8 = icmp sle i32 %14, %15
  br i1 %cmp8, label %omp.inner.for.body, label %omp.inner.for.end

omp.inner.for.body:                               ; preds = %omp.inner.for.cond
  %16 = load i32, ptr %.omp.comb.lb, align 4
  %17 = zext i32 %16 to i64
  %18 = load i32, ptr %.omp.comb.ub, align 4
  %19 = zext i32 %18 to i64
  %20 = load i32, ptr %n.addr, align 4
  store i32 %20, ptr %n.casted, align 4
  %21 = load i64, ptr %n.casted, align 8
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr @42, i32 6, ptr @__omp_offloading_fe00_510371_spmd_l28.omp_outlined.omp_outlined, i64 %17, i64 %19, i64 %21, ptr %sum1, ptr %product2, ptr %any3)
  br label %omp.inner.for.inc

omp.inner.for.inc:                                ; preds = %omp.inner.for.body
  %22 = load i32, ptr %.omp.iv, align 4
  %23 = load i32, ptr %.omp.stride, align 4
  %add = add nsw i32 %22, %23
  store i32 %add, ptr %.omp.iv, align 4
  br label %omp.inner.for.cond

omp.inner.for.end:                                ; preds = %omp.inner.for.cond
  br label %omp.loop.exit

omp.loop.exit:                                    ; preds = %omp.inner.for.end
  %24 = load ptr, ptr %.global_tid..addr, align 8
  %25 = load i32, ptr %24, align 4
  call void @__kmpc_for_static_fini(ptr @43, i32 %25)
  br label %omp.precond.end

omp.precond.end:                                  ; preds = %omp.loop.exit, %entry
  %26 = getelementptr inbounds [3 x ptr], ptr %.omp.reduction.red_list, i64 0, i64 0
  store ptr %sum1, ptr %26, align 8
  %27 = getelementptr inbounds [3 x ptr], ptr %.omp.reduction.red_list, i64 0, i64 1
  store ptr %product2, ptr %27, align 8
  %28 = getelementptr inbounds [3 x ptr], ptr %.omp.reduction.red_list, i64 0, i64 2
  store ptr %any3, ptr %28, align 8
  %29 = load ptr, ptr %.global_tid..addr, align 8
  %30 = load i32, ptr %29, align 4
  %31 = call i32 @__kmpc_reduce_nowait(ptr @41, i32 %30, i32 3, i64 24, ptr %.omp.reduction.red_list, ptr @__omp_offloading_fe00_510371_spmd_l28.omp_outlined.omp.reduction.reduction_func, ptr @.gomp_critical_user_.reduction.var)
  switch i32 %31, label %.omp.reduction.default [
    i32 1, label %.omp.reduction.case1
    i32 2, label %.omp.reduction.case2
  ]

.omp.reduction.case1:                             ; preds = %omp.precond.end
  %32 = load double, ptr %0, align 8
  %33 = load double, ptr %sum1, align 8
  %add9 = fadd double %32, %33
  store double %add9, ptr %0, align 8
  %34 = load double, ptr %1, align 8
  %35 = load double, ptr %product2, align 8
  %mul = fmul double %34, %35
  store double %mul, ptr %1, align 8
  %36 = load i8, ptr %2, align 1
  %conv = sext i8 %36 to i32
  %37 = load i8, ptr %any3, align 1
  %conv10 = sext i8 %37 to i32
  %or = or i32 %conv, %conv10
  %conv11 = trunc i32 %or to i8
  store i8 %conv11, ptr %2, align 1
  call void @__kmpc_end_reduce_nowait(ptr @41, i32 %30, ptr @.gomp_critical_user_.reduction.var)
  br label %.omp.reduction.default

.omp.reduction.case2:                             ; preds = %omp.precond.end
  %38 = load double, ptr %sum1, align 8
  %39 = atomicrmw fadd ptr %0, double %38 monotonic, align 8
  %40 = load double, ptr %product2, align 8
  %atomic-load = load atomic i64, ptr %1 monotonic, align 8
  br label %atomic_cont

atomic_cont:                                      ; preds = %atomic_cont, %.omp.reduction.case2
  %41 = phi i64 [ %atomic-load, %.omp.reduction.case2 ], [ %47, %atomic_cont ]
  %42 = bitcast i64 %41 to double
  store double %42, ptr %tmp12, align 8
  %43 = load double, ptr %tmp12, align 8
  %44 = load double, ptr %product2, align 8
  %mul13 = fmul double %43, %44
  store double %mul13, ptr %atomic-temp, align 8
  %45 = load i64, ptr %atomic-temp, align 8
  %46 = cmpxchg ptr %1, i64 %41, i64 %45 monotonic monotonic, align 8
  %47 = extractvalue { i64, i1 } %46, 0
  %48 = extractvalue { i64, i1 } %46, 1
  br i1 %48, label %atomic_exit, label %atomic_cont

atomic_exit:                                      ; preds = %atomic_cont
  %49 = load i8, ptr %any3, align 1
  %conv14 = sext i8 %49 to i32
  %atomic-load15 = load atomic i8, ptr %2 monotonic, align 1
  br label %atomic_cont16

atomic_cont16:                                    ; preds = %atomic_cont16, %atomic_exit
  %50 = phi i8 [ %atomic-load15, %atomic_exit ], [ %55, %atomic_cont16 ]
  store i8 %50, ptr %tmp18, align 1
  %51 = load i8, ptr %tmp18, align 1
  %conv19 = sext i8 %51 to i32
  %52 = load i8, ptr %any3, align 1
  %conv20 = sext i8 %52 to i32
  %or21 = or i32 %conv19, %conv20
  %conv22 = trunc i32 %or21 to i8
  store i8 %conv22, ptr %atomic-temp17, align 1
  %53 = load i8, ptr %atomic-temp17, align 1
  %54 = cmpxchg ptr %2, i8 %50, i8 %53 monotonic monotonic, align 1
  %55 = extractvalue { i8, i1 } %54, 0
  %56 = extractvalue { i8, i1 } %54, 1
  br i1 %56, label %atomic_exit23, label %atomic_cont16

atomic_exit23:                                    ; preds = %atomic_cont16
  br label %.omp.reduction.default

.omp.reduction.default:                           ; preds = %atomic_exit23, %.omp.reduction.case1, %omp.precond.end
  ret void
}

define internal void @__omp_offloading_fe00_510371_spmd_l28.omp_outlined.omp_outlined(ptr noalias noundef %.global_tid., ptr noalias noundef %.bound_tid., i64 noundef %.previous.lb., i64 noundef %.previous.ub., i64 noundef %n, ptr noundef nonnull align 8 dereferenceable(8) %sum, ptr noundef nonnull align 8 dereferenceable(8) %product, ptr noundef nonnull align 1 dereferenceable(1) %any) #4 {
entry:
  %.global_tid..addr = alloca ptr, align 8
  %.bound_tid..addr = alloca ptr, align 8
  %.previous.lb..addr = alloca i64, align 8
  %.previous.ub..addr = alloca i64, align 8
  %n.addr = alloca i64, align 8
  %sum.addr = alloca ptr, align 8
  %product.addr = alloca ptr, align 8
  %any.addr = alloca ptr, align 8
  %.omp.iv = alloca i32, align 4
  %tmp = alloca i32, align 4
  %.capture_expr. = alloca i32, align 4
  %.capture_expr.1 = alloca i32, align 4
  %i = alloca i32, align 4
  %.omp.lb = alloca i32, align 4
  %.omp.ub = alloca i32, align 4
  %.omp.stride = alloca i32, align 4
  %.omp.is_last = alloca i32, align 4
  %sum4 = alloca double, align 8
  %product5 = alloca double, align 8
  %any6 = alloca i8, align 1
  %i7 = alloca i32, align 4
  %.omp.reduction.red_list = alloca [3 x ptr], align 8
  %atomic-temp = alloca double, align 8
  %tmp25 = alloca double, align 8
  %atomic-temp30 = alloca i8, align 1
  %tmp31 = alloca i8, align 1
  store ptr %.global_tid., ptr %.global_tid..addr, align 8
  store ptr %.bound_tid., ptr %.bound_tid..addr, align 8
  store i64 %.previous.lb., ptr %.previous.lb..addr, align 8
  store i64 %.previous.ub., ptr %.previous.ub..addr, align 8
  store i64 %n, ptr %n.addr, align 8
  store ptr %sum, ptr %sum.addr, align 8
  store ptr %product, ptr %product.addr, align 8
  store ptr %any, ptr %any.addr, align 8
  %0 = load ptr, ptr %sum.addr, align 8, !nonnull !31, !align !32
  %1 = load ptr, ptr %product.addr, align 8, !nonnull !31, !align !32
  %2 = load ptr, ptr %any.addr, align 8, !nonnull !31
  %3 = load i32, ptr %n.addr, align 4
  store i32 %3, ptr %.capture_expr., align 4
  %4 = load i32, ptr %.capture_expr., align 4
  %sub = sub nsw i32 %4, 0
  %div = sdiv i32 %sub, 1
  %sub2 = sub nsw i32 %div, 1
  store i32 %sub2, ptr %.capture_expr.1, align 4
  store i32 0, ptr %i, align 4
  %5 = load i32, ptr %.capture_expr., align 4
  %cmp = icmp slt i32 0, %5
  br i1 %cmp, label %omp.precond.then, label %omp.precond.end

omp.precond.then:                                 ; preds = %entry
  store i32 0, ptr %.omp.lb, align 4
  %6 = load i32, ptr %.capture_expr.1, align 4
  store i32 %6, ptr %.omp.ub, align 4
  %7 = load i64, ptr %.previous.lb..addr, align 8
  %conv = trunc i64 %7 to i32
  %8 = load i64, ptr %.previous.ub..addr, align 8
  %conv3 = trunc i64 %8 to i32
  store i32 %conv, ptr %.omp.lb, align 4
  store i32 %conv3, ptr %.omp.ub, align 4
  store i32 1, ptr %.omp.stride, align 4
  store i32 0, ptr %.omp.is_last, align 4
  store double 0.000000e+00, ptr %sum4, align 8
  store double 1.000000e+00, ptr %product5, align 8
  store i8 0, ptr %any6, align 1
  %9 = load ptr, ptr %.global_tid..addr, align 8
  %10 = load i32, ptr %9, align 4
  call void @__kmpc_for_static_init_4(ptr @38, i32 %10, i32 34, ptr %.omp.is_last, ptr %.omp.lb, ptr %.omp.ub, ptr %.omp.stride, i32 1, i32 1)
  %11 = load i32, ptr %.omp.ub, align 4
  %12 = load i32, ptr %.capture_expr.1, align 4
  %cmp8 = icmp sgt i32 %11, %12
  br i1 %cmp8, label %cond.true, label %cond.false

cond.true:                                        ; preds = %omp.precond.then
  %13 = load i32, ptr %.capture_expr.1, align 4
  br label %cond.end

cond.false:                                       ; preds = %omp.precond.then
  %14 = load i32, ptr %.omp.ub, align 4
  br label %cond.end

cond.end:                                         ; preds = %cond.false, %cond.true
  %cond = phi i32 [ %13, %cond.true ], [ %14, %cond.false ]
  store i32 %cond, ptr %.omp.ub, align 4
  %15 = load i32, ptr %.omp.lb, align 4
  store i32 %15, ptr %.omp.iv, align 4
  br label %omp.inner.for.cond

omp.inner.for.cond:                               ; preds = %omp.inner.for.inc, %cond.end
  %16 = load i32, ptr %.omp.iv, align 4
  %17 = load i32, ptr %.omp.ub, align 4
  %cmp10 = icmp sle i32 %16, %17
  br i1 %cmp10, label %omp.inner.for.body, label %omp.inner.for.end

omp.inner.for.body:                               ; preds = %omp.inner.for.cond
  %18 = load i32, ptr %.omp.iv, align 4
  %mul = mul nsw i32 %18, 1
  %add = add nsw i32 0, %mul
  store i32 %add, ptr %i7, align 4
  %19 = load i32, ptr %i7, align 4
  %conv12 = sitofp i32 %19 to double
  %20 = load double, ptr %sum4, align 8
  %add13 = fadd double %20, %conv12
  store double %add13, ptr %sum4, align 8
  %21 = load i32, ptr %i7, align 4
  %conv14 = sitofp i32 %21 to double
  %22 = load double, ptr %product5, align 8
  %mul15 = fmul double %22, %conv14
  store double %mul15, ptr %product5, align 8
  %23 = load i32, ptr %i7, align 4
  %24 = load i8, ptr %any6, align 1
  %conv16 = sext i8 %24 to i32
  %or = or i32 %conv16, %23
  %conv17 = trunc i32 %or to i8
  store i8 %conv17, ptr %any6, align 1
  br label %omp.body.continue

omp.body.continue:                                ; preds = %omp.inner.for.body
  br label %omp.inner.for.inc

omp.inner.for.inc:                                ; preds = %omp.body.continue
  %25 = load i32, ptr %.omp.iv, align 4
  %add18 = add nsw i32 %25, 1
  store i32 %add18, ptr %.omp.iv, align 4
  br label %omp.inner.for.cond

omp.inner.for.end:                                ; preds = %omp.inner.for.cond
  br label %omp.loop.exit

omp.loop.exit:                                    ; preds = %omp.inner.for.end
  %26 = load ptr, ptr %.global_tid..addr, align 8
  %27 = load i32, ptr %26, align 4
  call void @__kmpc_for_static_fini(ptr @40, i32 %27)
  %28 = getelementptr inbounds [3 x ptr], ptr %.omp.reduction.red_list, i64 0, i64 0
  store ptr %sum4, ptr %28, align 8
  %29 = getelementptr inbounds [3 x ptr], ptr %.omp.reduction.red_list, i64 0, i64 1
  store ptr %product5, ptr %29, align 8
  %30 = getelementptr inbounds [3 x ptr], ptr %.omp.reduction.red_list, i64 0, i64 2
  store ptr %any6, ptr %30, align 8
  %31 = load ptr, ptr %.global_tid..addr, align 8
  %32 = load i32, ptr %31, align 4
  %33 = call i32 @__kmpc_reduce_nowait(ptr @41, i32 %32, i32 3, i64 24, ptr %.omp.reduction.red_list, ptr @__omp_offloading_fe00_510371_spmd_l28.omp_outlined.omp_outlined.omp.reduction.reduction_func, ptr @.gomp_critical_user_.reduction.var)
  switch i32 %33, label %.omp.reduction.default [
    i32 1, label %.omp.reduction.case1
    i32 2, label %.omp.reduction.case2
  ]

.omp.reduction.case1:                             ; preds = %omp.loop.exit
  %34 = load double, ptr %0, align 8
  %35 = load double, ptr %sum4, align 8
  %add19 = fadd double %34, %35
  store double %add19, ptr %0, align 8
  %36 = load double, ptr %1, align 8
  %37 = load double, ptr %product5, align 8
  %mul20 = fmul double %36, %37
  store double %mul20, ptr %1, align 8
  %38 = load i8, ptr %2, align 1
  %conv21 = sext i8 %38 to i32
  %39 = load i8, ptr %any6, align 1
  %conv22 = sext i8 %39 to i32
  %or23 = or i32 %conv21, %conv22
  %conv24 = trunc i32 %or23 to i8
  store i8 %conv24, ptr %2, align 1
  call void @__kmpc_end_reduce_nowait(ptr @41, i32 %32, ptr @.gomp_critical_user_.reduction.var)
  br label %.omp.reduction.default

.omp.reduction.case2:                             ; preds = %omp.loop.exit
  %40 = load double, ptr %sum4, align 8
  %41 = atomicrmw fadd ptr %0, double %40 monotonic, align 8
  %42 = load double, ptr %product5, align 8
  %atomic-load = load atomic i64, ptr %1 monotonic, align 8
  br label %atomic_cont

atomic_cont:                                      ; preds = %atomic_cont, %.omp.reduction.case2
  %43 = phi i64 [ %atomic-load, %.omp.reduction.case2 ], [ %49, %atomic_cont ]
  %44 = bitcast i64 %43 to double
  store double %44, ptr %tmp25, align 8
  %45 = load double, ptr %tmp25, align 8
  %46 = load double, ptr %product5, align 8
  %mul26 = fmul double %45, %46
  store double %mul26, ptr %atomic-temp, align 8
  %47 = load i64, ptr %atomic-temp, align 8
  %48 = cmpxchg ptr %1, i64 %43, i64 %47 monotonic monotonic, align 8
  %49 = extractvalue { i64, i1 } %48, 0
  %50 = extractvalue { i64, i1 } %48, 1
  br i1 %50, label %atomic_exit, label %atomic_cont

atomic_exit:                                      ; preds = %atomic_cont
  %51 = load i8, ptr %any6, align 1
  %conv27 = sext i8 %51 to i32
  %atomic-load28 = load atomic i8, ptr %2 monotonic, align 1
  br label %atomic_cont29

atomic_cont29:                                    ; preds = %atomic_cont29, %atomic_exit
  %52 = phi i8 [ %atomic-load28, %atomic_exit ], [ %57, %atomic_cont29 ]
  store i8 %52, ptr %tmp31, align 1
  %53 = load i8, ptr %tmp31, align 1
  %conv32 = sext i8 %53 to i32
  %54 = load i8, ptr %any6, align 1
  %conv33 = sext i8 %54 to i32
  %or34 = or i32 %conv32, %conv33
  %conv35 = trunc i32 %or34 to i8
  store i8 %conv35, ptr %atomic-temp30, align 1
  %55 = load i8, ptr %atomic-temp30, align 1
  %56 = cmpxchg ptr %2, i8 %52, i8 %55 monotonic monotonic, align 1
  %57 = extractvalue { i8, i1 } %56, 0
  %58 = extractvalue { i8, i1 } %56, 1
  br i1 %58, label %atomic_exit36, label %atomic_cont29

atomic_exit36:                                    ; preds = %atomic_cont29
  br label %.omp.reduction.default

.omp.reduction.default:                           ; preds = %atomic_exit36, %.omp.reduction.case1, %omp.loop.exit
  br label %omp.precond.end

omp.precond.end:                                  ; preds = %.omp.reduction.default, %entry
  ret void
}

define internal void @__omp_offloading_fe00_510371_spmd_l28.omp_outlined.omp_outlined.omp.reduction.reduction_func(ptr noundef %0, ptr noundef %1) #5 {
entry:
  %.addr = alloca ptr, align 8
  %.addr1 = alloca ptr, align 8
  store ptr %0, ptr %.addr, align 8
  store ptr %1, ptr %.addr1, align 8
  %2 = load ptr, ptr %.addr, align 8
  %3 = load ptr, ptr %.addr1, align 8
  %4 = getelementptr inbounds [3 x ptr], ptr %3, i64 0, i64 0
  %5 = load ptr, ptr %4, align 8
  %6 = getelementptr inbounds [3 x ptr], ptr %2, i64 0, i64 0
  %7 = load ptr, ptr %6, align 8
  %8 = getelementptr inbounds [3 x ptr], ptr %3, i64 0, i64 1
  %9 = load ptr, ptr %8, align 8
  %10 = getelementptr inbounds [3 x ptr], ptr %2, i64 0, i64 1
  %11 = load ptr, ptr %10, align 8
  %12 = getelementptr inbounds [3 x ptr], ptr %3, i64 0, i64 2
  %13 = load ptr, ptr %12, align 8
  %14 = getelementptr inbounds [3 x ptr], ptr %2, i64 0, i64 2
  %15 = load ptr, ptr %14, align 8
  %16 = load double, ptr %7, align 8
  %17 = load double, ptr %5, align 8
  %add = fadd double %16, %17
  store double %add, ptr %7, align 8
  %18 = load double, ptr %11, align 8
  %19 = load double, ptr %9, align 8
  %mul = fmul double %18, %19
  store double %mul, ptr %11, align 8
  %20 = load i8, ptr %15, align 1
  %conv = sext i8 %20 to i32
  %21 = load i8, ptr %13, align 1
  %conv2 = sext i8 %21 to i32
  %or = or i32 %conv, %conv2
  %conv3 = trunc i32 %or to i8
  store i8 %conv3, ptr %15, align 1
  ret void
}

declare i32 @__kmpc_reduce_nowait(ptr, i32, i32, i64, ptr, ptr, ptr) #3

declare void @__kmpc_end_reduce_nowait(ptr, i32, ptr) #3

declare !callback !33 void @__kmpc_fork_call(ptr, i32, ptr, ...) #1

define internal void @__omp_offloading_fe00_510371_spmd_l28.omp_outlined.omp.reduction.reduction_func(ptr noundef %0, ptr noundef %1) #5 {
entry:
  %.addr = alloca ptr, align 8
  %.addr1 = alloca ptr, align 8
  store ptr %0, ptr %.addr, align 8
  store ptr %1, ptr %.addr1, align 8
  %2 = load ptr, ptr %.addr, align 8
  %3 = load ptr, ptr %.addr1, align 8
  %4 = getelementptr inbounds [3 x ptr], ptr %3, i64 0, i64 0
  %5 = load ptr, ptr %4, align 8
  %6 = getelementptr inbounds [3 x ptr], ptr %2, i64 0, i64 0
  %7 = load ptr, ptr %6, align 8
  %8 = getelementptr inbounds [3 x ptr], ptr %3, i64 0, i64 1
  %9 = load ptr, ptr %8, align 8
  %10 = getelementptr inbounds [3 x ptr], ptr %2, i64 0, i64 1
  %11 = load ptr, ptr %10, align 8
  %12 = getelementptr inbounds [3 x ptr], ptr %3, i64 0, i64 2
  %13 = load ptr, ptr %12, align 8
  %14 = getelementptr inbounds [3 x ptr], ptr %2, i64 0, i64 2
  %15 = load ptr, ptr %14, align 8
  %16 = load double, ptr %7, align 8
  %17 = load double, ptr %5, align 8
  %add = fadd double %16, %17
  store double %add, ptr %7, align 8
  %18 = load double, ptr %11, align 8
  %19 = load double, ptr %9, align 8
  %mul = fmul double %18, %19
  store double %mul, ptr %11, align 8
  %20 = load i8, ptr %15, align 1
  %conv = sext i8 %20 to i32
  %21 = load i8, ptr %13, align 1
  %conv2 = sext i8 %21 to i32
  %or = or i32 %conv, %conv2
  %conv3 = trunc i32 %or to i8
  store i8 %conv3, ptr %15, align 1
  ret void
}

declare void @__kmpc_push_num_teams(ptr, i32, i32, i32) #1

declare !callback !33 void @__kmpc_fork_teams(ptr, i32, ptr, ...) #1

declare i32 @__tgt_target_kernel(ptr, i64, i32, i32, ptr, ptr) #1

define dso_local void @generic() #0 {
entry:
  %.offload_baseptrs = alloca [1 x ptr], align 8
  %.offload_ptrs = alloca [1 x ptr], align 8
  %.offload_mappers = alloca [1 x ptr], align 8
  %kernel_args = alloca %struct.__tgt_kernel_arguments, align 8
  %0 = getelementptr inbounds [1 x ptr], ptr %.offload_baseptrs, i32 0, i32 0
  store ptr null, ptr %0, align 8
  %1 = getelementptr inbounds [1 x ptr], ptr %.offload_ptrs, i32 0, i32 0
  store ptr null, ptr %1, align 8
  %2 = getelementptr inbounds [1 x ptr], ptr %.offload_mappers, i64 0, i64 0
  store ptr null, ptr %2, align 8
  %3 = getelementptr inbounds [1 x ptr], ptr %.offload_baseptrs, i32 0, i32 0
  %4 = getelementptr inbounds [1 x ptr], ptr %.offload_ptrs, i32 0, i32 0
  %5 = getelementptr inbounds nuw %struct.__tgt_kernel_arguments, ptr %kernel_args, i32 0, i32 0
  store i32 5, ptr %5, align 4
  %6 = getelementptr inbounds nuw %struct.__tgt_kernel_arguments, ptr %kernel_args, i32 0, i32 1
  store i32 1, ptr %6, align 4
  %7 = getelementptr inbounds nuw %struct.__tgt_kernel_arguments, ptr %kernel_args, i32 0, i32 2
  store ptr %3, ptr %7, align 8
  %8 = getelementptr inbounds nuw %struct.__tgt_kernel_arguments, ptr %kernel_args, i32 0, i32 3
  store ptr %4, ptr %8, align 8
  %9 = getelementptr inbounds nuw %struct.__tgt_kernel_arguments, ptr %kernel_args, i32 0, i32 4
  store ptr @.offload_sizes.1, ptr %9, align 8
  %10 = getelementptr inbounds nuw %struct.__tgt_kernel_arguments, ptr %kernel_args, i32 0, i32 5
  store ptr @.offload_maptypes.2, ptr %10, align 8
  %11 = getelementptr inbounds nuw %struct.__tgt_kernel_arguments, ptr %kernel_args, i32 0, i32 6
  store ptr null, ptr %11, align 8
  %12 = getelementptr inbounds nuw %struct.__tgt_kernel_arguments, ptr %kernel_args, i32 0, i32 7
  store ptr null, ptr %12, align 8
  %13 = getelementptr inbounds nuw %struct.__tgt_kernel_arguments, ptr %kernel_args, i32 0, i32 8
  store i64 0, ptr %13, align 8
  %14 = getelementptr inbounds nuw %struct.__tgt_kernel_arguments, ptr %kernel_args, i32 0, i32 9
  store i64 0, ptr %14, align 8
  %15 = getelementptr inbounds nuw %struct.__tgt_kernel_arguments, ptr %kernel_args, i32 0, i32 10
  store [3 x i32] [i32 -1, i32 0, i32 0], ptr %15, align 4
  %16 = getelementptr inbounds nuw %struct.__tgt_kernel_arguments, ptr %kernel_args, i32 0, i32 11
  store [3 x i32] zeroinitializer, ptr %16, align 4
  %17 = getelementptr inbounds nuw %struct.__tgt_kernel_arguments, ptr %kernel_args, i32 0, i32 12
  store i32 0, ptr %17, align 4
  %18 = call i32 @__tgt_target_kernel(ptr @55, i64 -1, i32 -1, i32 0, ptr @.__omp_offloading_fe00_510371_generic_l34.region_id, ptr %kernel_args)
  %19 = icmp ne i32 %18, 0
  br i1 %19, label %omp_offload.failed, label %omp_offload.cont

omp_offload.failed:                               ; preds = %entry
  call void @__omp_offloading_fe00_510371_generic_l34(ptr null) #1
  br label %omp_offload.cont

omp_offload.cont:                                 ; preds = %omp_offload.failed, %entry
  ret void
}

define internal void @__omp_offloading_fe00_510371_generic_l34(ptr noalias noundef %dyn_ptr) #4 {
entry:
  %dyn_ptr.addr = alloca ptr, align 8
  %first = alloca i32, align 4
  %second = alloca i32, align 4
  %0 = call i32 @__kmpc_global_thread_num(ptr @51)
  store ptr %dyn_ptr, ptr %dyn_ptr.addr, align 8
  store i32 1, ptr %first, align 4
  store i32 2, ptr %second, align 4
  call void @__kmpc_push_num_threads(ptr @51, i32 %0, i32 13)
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr @53, i32 2, ptr @__omp_offloading_fe00_510371_generic_l34.omp_outlined, ptr %first, ptr %second)
  ret void
}

define internal void @__omp_offloading_fe00_510371_generic_l34.omp_outlined(ptr noalias noundef %.global_tid., ptr noalias noundef %.bound_tid., ptr noundef nonnull align 4 dereferenceable(4) %first, ptr noundef nonnull align 4 dereferenceable(4) %second) #4 {
entry:
  %.global_tid..addr = alloca ptr, align 8
  %.bound_tid..addr = alloca ptr, align 8
  %first.addr = alloca ptr, align 8
  %second.addr = alloca ptr, align 8
  store ptr %.global_tid., ptr %.global_tid..addr, align 8
  store ptr %.bound_tid., ptr %.bound_tid..addr, align 8
  store ptr %first, ptr %first.addr, align 8
  store ptr %second, ptr %second.addr, align 8
  %0 = load ptr, ptr %first.addr, align 8, !nonnull !31, !align !35
  %1 = load ptr, ptr %second.addr, align 8, !nonnull !31, !align !35
  %2 = load ptr, ptr %.global_tid..addr, align 8
  %3 = load i32, ptr %2, align 4
  %4 = call i32 @__kmpc_master(ptr @49, i32 %3)
  %5 = icmp ne i32 %4, 0
  br i1 %5, label %omp_if.then, label %omp_if.end

omp_if.then:                                      ; preds = %entry
  %6 = load i32, ptr %0, align 4
  %7 = load i32, ptr %1, align 4
  %add = add nsw i32 %6, %7
  %conv = sext i32 %add to i64
  call void @use(i64 noundef %conv)
  call void @__kmpc_end_master(ptr @49, i32 %3)
  br label %omp_if.end

omp_if.end:                                       ; preds = %omp_if.then, %entry
  ret void
}

declare i32 @__kmpc_master(ptr, i32) #1

declare void @__kmpc_end_master(ptr, i32) #1

declare void @__kmpc_push_num_threads(ptr, i32, i32) #1


!omp_offload.info = !{!0, !1}
!llvm.offloading.symbols = !{!2, !3}
!llvm.module.flags = !{!4, !5, !6, !7, !8, !9, !10}
!llvm.ident = !{!11}

!0 = !{i32 0, i32 65024, i32 5309297, !"generic", i32 34, i32 0, i32 1}
!1 = !{i32 0, i32 65024, i32 5309297, !"spmd", i32 28, i32 0, i32 0}
!2 = !{ptr @.offloading.entry_name}
!3 = !{ptr @.offloading.entry_name.3}
!4 = !{i32 7, !"Dwarf Version", i32 5}
!5 = !{i32 2, !"Debug Info Version", i32 3}
!6 = !{i32 7, !"openmp", i32 51}
!7 = !{i32 8, !"PIC Level", i32 2}
!8 = !{i32 7, !"PIE Level", i32 2}
!9 = !{i32 7, !"uwtable", i32 2}
!10 = !{i32 7, !"frame-pointer", i32 2}
!11 = !{!"Debian clang version 23.1.4 (2)"}
!12 = distinct !{}
!13 = distinct !{!13, !14}
!14 = !{!"llvm.loop.parallel_accesses", !12}
!15 = distinct !{}
!16 = distinct !{!16, !17}
!17 = !{!"llvm.loop.parallel_accesses", !15}
!18 = distinct !{}
!19 = distinct !{!19, !20}
!20 = !{!"llvm.loop.parallel_accesses", !18}
!21 = distinct !{}
!22 = distinct !{!22, !23}
!23 = !{!"llvm.loop.parallel_accesses", !21}
!24 = distinct !{}
!25 = distinct !{!25, !26, !27}
!26 = !{!"llvm.loop.parallel_accesses", !24}
!27 = !{!"llvm.loop.vectorize.enable", i1 true}
!28 = distinct !{}
!29 = distinct !{!29, !30}
!30 = !{!"llvm.loop.parallel_accesses", !28}
!31 = !{}
!32 = !{i64 8}
!33 = !{!34}
!34 = !{i64 2, i64 -1, i64 -1, i1 true}
!35 = !{i64 4}

source_filename = "abi.c"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

%struct.ident_t = type { i32, i32, i32, i32, ptr }
%struct.DynamicEnvironmentTy = type { i16 }
%struct.KernelEnvironmentTy = type { %struct.ConfigurationEnvironmentTy, ptr, ptr }
%struct.ConfigurationEnvironmentTy = type { i8, i8, i8, i32, i32, i32, i32, i32 }
%struct._globalized_locals_ty = type { double, double, i8 }

@__omp_rtl_debug_kind = weak_odr hidden constant i32 3
@__omp_rtl_assume_teams_oversubscription = weak_odr hidden constant i32 0
@__omp_rtl_assume_threads_oversubscription = weak_odr hidden constant i32 0
@__omp_rtl_assume_no_thread_state = weak_odr hidden constant i32 0
@__omp_rtl_assume_no_nested_parallelism = weak_odr hidden constant i32 0
@0 = private unnamed_addr constant [52 x i8] c";abi.c;__omp_offloading_fe00_510371_spmd_l28;28;1;;\00", align 1
@1 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 51, ptr @0 }, align 8
@__omp_offloading_fe00_510371_spmd_l28_dynamic_environment = weak_odr protected global %struct.DynamicEnvironmentTy zeroinitializer
@__omp_offloading_fe00_510371_spmd_l28_kernel_environment = weak_odr protected constant %struct.KernelEnvironmentTy { %struct.ConfigurationEnvironmentTy { i8 0, i8 1, i8 2, i32 1, i32 96, i32 11, i32 11, i32 24 }, ptr @1, ptr @__omp_offloading_fe00_510371_spmd_l28_dynamic_environment }
@2 = private unnamed_addr constant [19 x i8] c";abi.c;spmd;28;1;;\00", align 1
@3 = private unnamed_addr constant %struct.ident_t { i32 0, i32 514, i32 0, i32 18, ptr @2 }, align 8
@4 = private unnamed_addr constant [20 x i8] c";abi.c;spmd;29;65;;\00", align 1
@5 = private unnamed_addr constant %struct.ident_t { i32 0, i32 514, i32 0, i32 19, ptr @4 }, align 8
@6 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 19, ptr @4 }, align 8
@__openmp_nvptx_data_transfer_temporary_storage = weak addrspace(3) global [32 x i32] undef
@7 = private unnamed_addr constant [79 x i8] c";abi.c;__omp_offloading_fe00_510371_spmd_l28_omp_outlined_omp_outlined;29;65;;\00", align 1
@8 = private unnamed_addr constant %struct.ident_t { i32 0, i32 66, i32 0, i32 78, ptr @7 }, align 8
@9 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 78, ptr @7 }, align 8
@10 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 18, ptr @2 }, align 8
@11 = private unnamed_addr constant [66 x i8] c";abi.c;__omp_offloading_fe00_510371_spmd_l28_omp_outlined;29;65;;\00", align 1
@12 = private unnamed_addr constant %struct.ident_t { i32 0, i32 66, i32 0, i32 65, ptr @11 }, align 8
@13 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 65, ptr @11 }, align 8
@14 = private unnamed_addr constant [55 x i8] c";abi.c;__omp_offloading_fe00_510371_generic_l34;34;1;;\00", align 1
@15 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 54, ptr @14 }, align 8
@__omp_offloading_fe00_510371_generic_l34_dynamic_environment = weak_odr protected global %struct.DynamicEnvironmentTy zeroinitializer
@__omp_offloading_fe00_510371_generic_l34_kernel_environment = weak_odr protected constant %struct.KernelEnvironmentTy { %struct.ConfigurationEnvironmentTy { i8 1, i8 1, i8 1, i32 1, i32 128, i32 -1, i32 -1, i32 0 }, ptr @15, ptr @__omp_offloading_fe00_510371_generic_l34_dynamic_environment }
@16 = private unnamed_addr constant [22 x i8] c";abi.c;generic;38;1;;\00", align 1
@17 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 21, ptr @16 }, align 8
@18 = private unnamed_addr constant [22 x i8] c";abi.c;generic;37;1;;\00", align 1
@19 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 21, ptr @18 }, align 8
@20 = private unnamed_addr constant [21 x i8] c";abi.c;blocks;12;1;;\00", align 1
@21 = private unnamed_addr constant %struct.ident_t { i32 0, i32 514, i32 0, i32 20, ptr @20 }, align 8
@22 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 20, ptr @20 }, align 8
@23 = private unnamed_addr constant %struct.ident_t { i32 0, i32 66, i32 0, i32 20, ptr @20 }, align 8
@24 = private unnamed_addr constant [21 x i8] c";abi.c;chunks;13;1;;\00", align 1
@25 = private unnamed_addr constant %struct.ident_t { i32 0, i32 514, i32 0, i32 20, ptr @24 }, align 8
@26 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 20, ptr @24 }, align 8
@27 = private unnamed_addr constant %struct.ident_t { i32 0, i32 66, i32 0, i32 20, ptr @24 }, align 8
@28 = private unnamed_addr constant [22 x i8] c";abi.c;dynamic;14;1;;\00", align 1
@29 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 21, ptr @28 }, align 8
@30 = private unnamed_addr constant %struct.ident_t { i32 0, i32 66, i32 0, i32 21, ptr @28 }, align 8
@31 = private unnamed_addr constant [21 x i8] c";abi.c;guided;15;1;;\00", align 1
@32 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 20, ptr @31 }, align 8
@33 = private unnamed_addr constant %struct.ident_t { i32 0, i32 66, i32 0, i32 20, ptr @31 }, align 8
@34 = private unnamed_addr constant [22 x i8] c";abi.c;runtime;16;1;;\00", align 1
@35 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 21, ptr @34 }, align 8
@36 = private unnamed_addr constant %struct.ident_t { i32 0, i32 66, i32 0, i32 21, ptr @34 }, align 8
@37 = private unnamed_addr constant [24 x i8] c";abi.c;automatic;17;1;;\00", align 1
@38 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 23, ptr @37 }, align 8
@39 = private unnamed_addr constant %struct.ident_t { i32 0, i32 66, i32 0, i32 23, ptr @37 }, align 8
@40 = private unnamed_addr constant [26 x i8] c";abi.c;simd_chunks;18;1;;\00", align 1
@41 = private unnamed_addr constant %struct.ident_t { i32 0, i32 514, i32 0, i32 25, ptr @40 }, align 8
@42 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 25, ptr @40 }, align 8
@43 = private unnamed_addr constant %struct.ident_t { i32 0, i32 66, i32 0, i32 25, ptr @40 }, align 8
@44 = private unnamed_addr constant [22 x i8] c";abi.c;ordered;19;1;;\00", align 1
@45 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 21, ptr @44 }, align 8
@46 = private unnamed_addr constant %struct.ident_t { i32 0, i32 66, i32 0, i32 21, ptr @44 }, align 8
@47 = private unnamed_addr constant [24 x i8] c";abi.c;monotonic;20;1;;\00", align 1
@48 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 23, ptr @47 }, align 8
@49 = private unnamed_addr constant %struct.ident_t { i32 0, i32 66, i32 0, i32 23, ptr @47 }, align 8
@50 = private unnamed_addr constant [26 x i8] c";abi.c;team_blocks;21;1;;\00", align 1
@51 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2050, i32 0, i32 25, ptr @50 }, align 8
@52 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 25, ptr @50 }, align 8
@53 = private unnamed_addr constant [26 x i8] c";abi.c;team_chunks;22;1;;\00", align 1
@54 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2050, i32 0, i32 25, ptr @53 }, align 8
@55 = private unnamed_addr constant %struct.ident_t { i32 0, i32 2, i32 0, i32 25, ptr @53 }, align 8

define weak_odr protected ptx_kernel void @__omp_offloading_fe00_510371_spmd_l28(i64 noundef %n, ptr noundef nonnull align 8 dereferenceable(8) %sum, ptr noundef nonnull align 8 dereferenceable(8) %product, ptr noundef nonnull align 1 dereferenceable(1) %any, ptr noalias noundef %dyn_ptr) #0 {
entry:
  %n.addr = alloca i64, align 8
  %sum.addr = alloca ptr, align 8
  %product.addr = alloca ptr, align 8
  %any.addr = alloca ptr, align 8
  %dyn_ptr.addr = alloca ptr, align 8
  %n.casted = alloca i64, align 8
  %.zero.addr = alloca i32, align 4
  %.threadid_temp. = alloca i32, align 4
  store i64 %n, ptr %n.addr, align 8
  store ptr %sum, ptr %sum.addr, align 8
  store ptr %product, ptr %product.addr, align 8
  store ptr %any, ptr %any.addr, align 8
  store ptr %dyn_ptr, ptr %dyn_ptr.addr, align 8
  %0 = load ptr, ptr %sum.addr, align 8, !nonnull !10, !align !11
  %1 = load ptr, ptr %product.addr, align 8, !nonnull !10, !align !11
  %2 = load ptr, ptr %any.addr, align 8, !nonnull !10
  %3 = call i32 @__kmpc_target_init(ptr @__omp_offloading_fe00_510371_spmd_l28_kernel_environment, ptr %dyn_ptr)
  %exec_user_code = icmp eq i32 %3, -1
  br i1 %exec_user_code, label %user_code.entry, label %worker.exit

user_code.entry:                                  ; preds = %entry
  %4 = call i32 @__kmpc_global_thread_num(ptr @10)
  %5 = load i32, ptr %n.addr, align 4
  store i32 %5, ptr %n.casted, align 4
  %6 = load i64, ptr %n.casted, align 8
  store i32 0, ptr %.zero.addr, align 4
  store i32 %4, ptr %.threadid_temp., align 4
  call void @__omp_offloading_fe00_510371_spmd_l28_omp_outlined(ptr %.threadid_temp., ptr %.zero.addr, i64 %6, ptr %0, ptr %1, ptr %2) #2
  call void @__kmpc_target_deinit()
  ret void

worker.exit:                                      ; preds = %entry
  ret void
}

declare i32 @__kmpc_target_init(ptr, ptr)

define internal void @__omp_offloading_fe00_510371_spmd_l28_omp_outlined(ptr noalias noundef %.global_tid., ptr noalias noundef %.bound_tid., i64 noundef %n, ptr noundef nonnull align 8 dereferenceable(8) %sum, ptr noundef nonnull align 8 dereferenceable(8) %product, ptr noundef nonnull align 1 dereferenceable(1) %any) #1 {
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
  %captured_vars_addrs = alloca [6 x ptr], align 8
  %.omp.reduction.red_list = alloca [3 x ptr], align 8
  store ptr %.global_tid., ptr %.global_tid..addr, align 8
  store ptr %.bound_tid., ptr %.bound_tid..addr, align 8
  store i64 %n, ptr %n.addr, align 8
  store ptr %sum, ptr %sum.addr, align 8
  store ptr %product, ptr %product.addr, align 8
  store ptr %any, ptr %any.addr, align 8
  %0 = load ptr, ptr %sum.addr, align 8, !nonnull !10, !align !11
  %1 = load ptr, ptr %product.addr, align 8, !nonnull !10, !align !11
  %2 = load ptr, ptr %any.addr, align 8, !nonnull !10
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
  %nvptx_num_threads = call i32 @__kmpc_get_hardware_num_threads_in_block()
  %7 = load i32, ptr %.omp.comb.lb, align 4
  %8 = zext i32 %7 to i64
  %9 = load i32, ptr %.omp.comb.ub, align 4
  %10 = zext i32 %9 to i64
  %11 = load i32, ptr %n.addr, align 4
  store i32 %11, ptr %n.casted, align 4
  %12 = load i64, ptr %n.casted, align 8
  %13 = getelementptr inbounds [6 x ptr], ptr %captured_vars_addrs, i64 0, i64 0
  %14 = inttoptr i64 %8 to ptr
  store ptr %14, ptr %13, align 8
  %15 = getelementptr inbounds [6 x ptr], ptr %captured_vars_addrs, i64 0, i64 1
  %16 = inttoptr i64 %10 to ptr
  store ptr %16, ptr %15, align 8
  %17 = getelementptr inbounds [6 x ptr], ptr %captured_vars_addrs, i64 0, i64 2
  %18 = inttoptr i64 %12 to ptr
  store ptr %18, ptr %17, align 8
  %19 = getelementptr inbounds [6 x ptr], ptr %captured_vars_addrs, i64 0, i64 3
  store ptr %sum1, ptr %19, align 8
  %20 = getelementptr inbounds [6 x ptr], ptr %captured_vars_addrs, i64 0, i64 4
  store ptr %product2, ptr %20, align 8
  %21 = getelementptr inbounds [6 x ptr], ptr %captured_vars_addrs, i64 0, i64 5
  store ptr %any3, ptr %21, align 8
  %22 = load ptr, ptr %.global_tid..addr, align 8
  %23 = load i32, ptr %22, align 4
  call void @__kmpc_parallel_60(ptr @10, i32 %23, i32 1, i32 -1, i32 -1, ptr @__omp_offloading_fe00_510371_spmd_l28_omp_outlined_omp_outlined, ptr null, ptr %captured_vars_addrs, i64 6, i32 0)
  br label %omp.loop.exit

omp.loop.exit:                                    ; preds = %omp.precond.then
  br label %omp.precond.end

omp.precond.end:                                  ; preds = %omp.loop.exit, %entry
  %24 = getelementptr inbounds [3 x ptr], ptr %.omp.reduction.red_list, i64 0, i64 0
  store ptr %sum1, ptr %24, align 8
  %25 = getelementptr inbounds [3 x ptr], ptr %.omp.reduction.red_list, i64 0, i64 1
  store ptr %product2, ptr %25, align 8
  %26 = getelementptr inbounds [3 x ptr], ptr %.omp.reduction.red_list, i64 0, i64 2
  store ptr %any3, ptr %26, align 8
  %27 = call i32 @__kmpc_gpu_xteam_reduce_nowait(ptr @6, ptr %.omp.reduction.red_list, ptr @_omp_reduction_shuffle_and_reduce_func1, ptr @_omp_reduction_inter_warp_copy_func2, ptr @_omp_reduction_list_to_global_copy_func, ptr @_omp_reduction_global_to_list_copy_func, ptr @_omp_reduction_global_to_list_reduce_func)
  %28 = icmp eq i32 %27, 1
  br i1 %28, label %.omp.reduction.then, label %.omp.reduction.done

.omp.reduction.then:                              ; preds = %omp.precond.end
  %29 = load double, ptr %0, align 8
  %30 = load double, ptr %sum1, align 8
  %add = fadd double %29, %30
  store double %add, ptr %0, align 8
  %31 = load double, ptr %1, align 8
  %32 = load double, ptr %product2, align 8
  %mul = fmul double %31, %32
  store double %mul, ptr %1, align 8
  %33 = load i8, ptr %2, align 1
  %conv = sext i8 %33 to i32
  %34 = load i8, ptr %any3, align 1
  %conv7 = sext i8 %34 to i32
  %or = or i32 %conv, %conv7
  %conv8 = trunc i32 %or to i8
  store i8 %conv8, ptr %2, align 1
  br label %.omp.reduction.done

.omp.reduction.done:                              ; preds = %.omp.reduction.then, %omp.precond.end
  ret void
}

declare i32 @__kmpc_get_hardware_num_threads_in_block()

define internal void @__omp_offloading_fe00_510371_spmd_l28_omp_outlined_omp_outlined(ptr noalias noundef %.global_tid., ptr noalias noundef %.bound_tid., i64 noundef %.previous.lb., i64 noundef %.previous.ub., i64 noundef %n, ptr noundef nonnull align 8 dereferenceable(8) %sum, ptr noundef nonnull align 8 dereferenceable(8) %product, ptr noundef nonnull align 1 dereferenceable(1) %any) #1 {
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
  store ptr %.global_tid., ptr %.global_tid..addr, align 8
  store ptr %.bound_tid., ptr %.bound_tid..addr, align 8
  store i64 %.previous.lb., ptr %.previous.lb..addr, align 8
  store i64 %.previous.ub., ptr %.previous.ub..addr, align 8
  store i64 %n, ptr %n.addr, align 8
  store ptr %sum, ptr %sum.addr, align 8
  store ptr %product, ptr %product.addr, align 8
  store ptr %any, ptr %any.addr, align 8
  %0 = load ptr, ptr %sum.addr, align 8, !nonnull !10, !align !11
  %1 = load ptr, ptr %product.addr, align 8, !nonnull !10, !align !11
  %2 = load ptr, ptr %any.addr, align 8, !nonnull !10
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
  call void @__kmpc_for_static_init_4(ptr @3, i32 %10, i32 93, ptr %.omp.is_last, ptr %.omp.lb, ptr %.omp.ub, ptr %.omp.stride, i32 1, i32 1)
  %11 = load i32, ptr %.omp.lb, align 4
  store i32 %11, ptr %.omp.iv, align 4
  br label %omp.inner.for.cond

omp.inner.for.cond:                               ; preds = %omp.inner.for.inc, %omp.precond.then
  %12 = load i32, ptr %.omp.iv, align 4
  %conv8 = sext i32 %12 to i64
  %13 = load i64, ptr %.previous.ub..addr, align 8
  %cmp9 = icmp ule i64 %conv8, %13
  br i1 %cmp9, label %omp.inner.for.body, label %omp.inner.for.end

omp.inner.for.body:                               ; preds = %omp.inner.for.cond
  %14 = load i32, ptr %.omp.iv, align 4
  %mul = mul nsw i32 %14, 1
  %add = add nsw i32 0, %mul
  store i32 %add, ptr %i7, align 4
  %15 = load i32, ptr %i7, align 4
  %conv11 = sitofp i32 %15 to double
  %16 = load double, ptr %sum4, align 8
  %add12 = fadd double %16, %conv11
  store double %add12, ptr %sum4, align 8
  %17 = load i32, ptr %i7, align 4
  %conv13 = sitofp i32 %17 to double
  %18 = load double, ptr %product5, align 8
  %mul14 = fmul double %18, %conv13
  store double %mul14, ptr %product5, align 8
  %19 = load i32, ptr %i7, align 4
  %20 = load i8, ptr %any6, align 1
  %conv15 = sext i8 %20 to i32
  %or = or i32 %conv15, %19
  %conv16 = trunc i32 %or to i8
  store i8 %conv16, ptr %any6, align 1
  br label %omp.body.continue

omp.body.continue:                                ; preds = %omp.inner.for.body
  br label %omp.inner.for.inc

omp.inner.for.inc:                                ; preds = %omp.body.continue
  %21 = load i32, ptr %.omp.iv, align 4
  %22 = load i32, ptr %.omp.stride, align 4
  %add17 = add nsw i32 %21, %22
  store i32 %add17, ptr %.omp.iv, align 4
  br label %omp.inner.for.cond

omp.inner.for.end:                                ; preds = %omp.inner.for.cond
  br label %omp.loop.exit

omp.loop.exit:                                    ; preds = %omp.inner.for.end
  %23 = load ptr, ptr %.global_tid..addr, align 8
  %24 = load i32, ptr %23, align 4
  call void @__kmpc_for_static_fini(ptr @5, i32 %24)
  %25 = getelementptr inbounds [3 x ptr], ptr %.omp.reduction.red_list, i64 0, i64 0
  store ptr %sum4, ptr %25, align 8
  %26 = getelementptr inbounds [3 x ptr], ptr %.omp.reduction.red_list, i64 0, i64 1
  store ptr %product5, ptr %26, align 8
  %27 = getelementptr inbounds [3 x ptr], ptr %.omp.reduction.red_list, i64 0, i64 2
  store ptr %any6, ptr %27, align 8
  %28 = call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr @6, i64 24, ptr %.omp.reduction.red_list, ptr @_omp_reduction_shuffle_and_reduce_func, ptr @_omp_reduction_inter_warp_copy_func)
  %29 = icmp eq i32 %28, 1
  br i1 %29, label %.omp.reduction.then, label %.omp.reduction.done

.omp.reduction.then:                              ; preds = %omp.loop.exit
  %30 = load double, ptr %0, align 8
  %31 = load double, ptr %sum4, align 8
  %add18 = fadd double %30, %31
  store double %add18, ptr %0, align 8
  %32 = load double, ptr %1, align 8
  %33 = load double, ptr %product5, align 8
  %mul19 = fmul double %32, %33
  store double %mul19, ptr %1, align 8
  %34 = load i8, ptr %2, align 1
  %conv20 = sext i8 %34 to i32
  %35 = load i8, ptr %any6, align 1
  %conv21 = sext i8 %35 to i32
  %or22 = or i32 %conv20, %conv21
  %conv23 = trunc i32 %or22 to i8
  store i8 %conv23, ptr %2, align 1
  br label %.omp.reduction.done

.omp.reduction.done:                              ; preds = %.omp.reduction.then, %omp.loop.exit
  br label %omp.precond.end

omp.precond.end:                                  ; preds = %.omp.reduction.done, %entry
  ret void
}

declare void @__kmpc_for_static_init_4(ptr, i32, i32, ptr, ptr, ptr, ptr, i32, i32) #2

declare void @__kmpc_for_static_fini(ptr, i32) #2

define internal void @"__omp_offloading_fe00_510371_spmd_l28_omp_outlined_omp_outlined_omp$reduction$reduction_func"(ptr noundef %0, ptr noundef %1) #3 {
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

define internal void @_omp_reduction_shuffle_and_reduce_func(ptr noundef %0, i16 noundef signext %1, i16 noundef signext %2, i16 noundef signext %3) #3 {
entry:
  %.addr = alloca ptr, align 8
  %.addr1 = alloca i16, align 2
  %.addr2 = alloca i16, align 2
  %.addr3 = alloca i16, align 2
  %.omp.reduction.remote_reduce_list = alloca [3 x ptr], align 8
  %.omp.reduction.element = alloca double, align 8
  %.omp.reduction.element4 = alloca double, align 8
  %.omp.reduction.element5 = alloca i8, align 1
  store ptr %0, ptr %.addr, align 8
  store i16 %1, ptr %.addr1, align 2
  store i16 %2, ptr %.addr2, align 2
  store i16 %3, ptr %.addr3, align 2
  %4 = load ptr, ptr %.addr, align 8
  %5 = load i16, ptr %.addr1, align 2
  %6 = load i16, ptr %.addr2, align 2
  %7 = load i16, ptr %.addr3, align 2
  %8 = getelementptr inbounds [3 x ptr], ptr %4, i64 0, i64 0
  %9 = load ptr, ptr %8, align 8
  %10 = getelementptr inbounds [3 x ptr], ptr %.omp.reduction.remote_reduce_list, i64 0, i64 0
  %11 = getelementptr double, ptr %9, i64 1
  %12 = load i64, ptr %9, align 8
  %13 = call i32 @__kmpc_get_warp_size()
  %14 = trunc i32 %13 to i16
  %15 = call i64 @__kmpc_shuffle_int64(i64 %12, i16 %6, i16 %14)
  store i64 %15, ptr %.omp.reduction.element, align 8
  %16 = getelementptr i64, ptr %9, i64 1
  %17 = getelementptr i64, ptr %.omp.reduction.element, i64 1
  store ptr %.omp.reduction.element, ptr %10, align 8
  %18 = getelementptr inbounds [3 x ptr], ptr %4, i64 0, i64 1
  %19 = load ptr, ptr %18, align 8
  %20 = getelementptr inbounds [3 x ptr], ptr %.omp.reduction.remote_reduce_list, i64 0, i64 1
  %21 = getelementptr double, ptr %19, i64 1
  %22 = load i64, ptr %19, align 8
  %23 = call i32 @__kmpc_get_warp_size()
  %24 = trunc i32 %23 to i16
  %25 = call i64 @__kmpc_shuffle_int64(i64 %22, i16 %6, i16 %24)
  store i64 %25, ptr %.omp.reduction.element4, align 8
  %26 = getelementptr i64, ptr %19, i64 1
  %27 = getelementptr i64, ptr %.omp.reduction.element4, i64 1
  store ptr %.omp.reduction.element4, ptr %20, align 8
  %28 = getelementptr inbounds [3 x ptr], ptr %4, i64 0, i64 2
  %29 = load ptr, ptr %28, align 8
  %30 = getelementptr inbounds [3 x ptr], ptr %.omp.reduction.remote_reduce_list, i64 0, i64 2
  %31 = getelementptr i8, ptr %29, i64 1
  %32 = load i8, ptr %29, align 1
  %33 = sext i8 %32 to i32
  %34 = call i32 @__kmpc_get_warp_size()
  %35 = trunc i32 %34 to i16
  %36 = call i32 @__kmpc_shuffle_int32(i32 %33, i16 %6, i16 %35)
  %37 = trunc i32 %36 to i8
  store i8 %37, ptr %.omp.reduction.element5, align 1
  %38 = getelementptr i8, ptr %29, i64 1
  %39 = getelementptr i8, ptr %.omp.reduction.element5, i64 1
  store ptr %.omp.reduction.element5, ptr %30, align 8
  %40 = icmp eq i16 %7, 0
  %41 = icmp eq i16 %7, 1
  %42 = icmp ult i16 %5, %6
  %43 = and i1 %41, %42
  %44 = icmp eq i16 %7, 2
  %45 = and i16 %5, 1
  %46 = icmp eq i16 %45, 0
  %47 = and i1 %44, %46
  %48 = icmp sgt i16 %6, 0
  %49 = and i1 %47, %48
  %50 = or i1 %40, %43
  %51 = or i1 %50, %49
  br i1 %51, label %then, label %else

then:                                             ; preds = %entry
  call void @"__omp_offloading_fe00_510371_spmd_l28_omp_outlined_omp_outlined_omp$reduction$reduction_func"(ptr %4, ptr %.omp.reduction.remote_reduce_list) #2
  br label %ifcont

else:                                             ; preds = %entry
  br label %ifcont

ifcont:                                           ; preds = %else, %then
  %52 = icmp eq i16 %7, 1
  %53 = icmp uge i16 %5, %6
  %54 = and i1 %52, %53
  br i1 %54, label %then6, label %else7

then6:                                            ; preds = %ifcont
  %55 = getelementptr inbounds [3 x ptr], ptr %.omp.reduction.remote_reduce_list, i64 0, i64 0
  %56 = load ptr, ptr %55, align 8
  %57 = getelementptr inbounds [3 x ptr], ptr %4, i64 0, i64 0
  %58 = load ptr, ptr %57, align 8
  %59 = load double, ptr %56, align 8
  store double %59, ptr %58, align 8
  %60 = getelementptr inbounds [3 x ptr], ptr %.omp.reduction.remote_reduce_list, i64 0, i64 1
  %61 = load ptr, ptr %60, align 8
  %62 = getelementptr inbounds [3 x ptr], ptr %4, i64 0, i64 1
  %63 = load ptr, ptr %62, align 8
  %64 = load double, ptr %61, align 8
  store double %64, ptr %63, align 8
  %65 = getelementptr inbounds [3 x ptr], ptr %.omp.reduction.remote_reduce_list, i64 0, i64 2
  %66 = load ptr, ptr %65, align 8
  %67 = getelementptr inbounds [3 x ptr], ptr %4, i64 0, i64 2
  %68 = load ptr, ptr %67, align 8
  %69 = load i8, ptr %66, align 1
  store i8 %69, ptr %68, align 1
  br label %ifcont8

else7:                                            ; preds = %ifcont
  br label %ifcont8

ifcont8:                                          ; preds = %else7, %then6
  ret void
}

declare i32 @__kmpc_get_warp_size() #2

declare i64 @__kmpc_shuffle_int64(i64, i16, i16)

declare i32 @__kmpc_shuffle_int32(i32, i16, i16)

define internal void @_omp_reduction_inter_warp_copy_func(ptr noundef %0, i32 noundef %1) #3 {
entry:
  %.addr = alloca ptr, align 8
  %.addr1 = alloca i32, align 4
  %.cnt.addr = alloca i32, align 4
  %.cnt.addr6 = alloca i32, align 4
  store ptr %0, ptr %.addr, align 8
  store i32 %1, ptr %.addr1, align 4
  %2 = call i32 @__kmpc_get_hardware_thread_id_in_block()
  %3 = call i32 @__kmpc_get_hardware_thread_id_in_block()
  %nvptx_lane_id = and i32 %3, 31
  %4 = call i32 @__kmpc_get_hardware_thread_id_in_block()
  %nvptx_warp_id = ashr i32 %4, 5
  %5 = load ptr, ptr %.addr, align 8
  store i32 0, ptr %.cnt.addr, align 4
  br label %precond

precond:                                          ; preds = %ifcont5, %entry
  %6 = load i32, ptr %.cnt.addr, align 4
  %7 = icmp ult i32 %6, 2
  br i1 %7, label %body, label %exit

body:                                             ; preds = %precond
  %omp_global_thread_num = call i32 @__kmpc_global_thread_num(ptr @9)
  call void @__kmpc_barrier(ptr @8, i32 %omp_global_thread_num)
  %warp_master = icmp eq i32 %nvptx_lane_id, 0
  br i1 %warp_master, label %then, label %else

then:                                             ; preds = %body
  %8 = getelementptr inbounds [3 x ptr], ptr %5, i64 0, i64 0
  %9 = load ptr, ptr %8, align 8
  %10 = getelementptr i32, ptr %9, i32 %6
  %11 = getelementptr inbounds [32 x i32], ptr addrspace(3) @__openmp_nvptx_data_transfer_temporary_storage, i64 0, i32 %nvptx_warp_id
  %12 = load i32, ptr %10, align 4
  store volatile i32 %12, ptr addrspace(3) %11, align 4
  br label %ifcont

else:                                             ; preds = %body
  br label %ifcont

ifcont:                                           ; preds = %else, %then
  %omp_global_thread_num2 = call i32 @__kmpc_global_thread_num(ptr @9)
  call void @__kmpc_barrier(ptr @8, i32 %omp_global_thread_num2)
  %13 = load i32, ptr %.addr1, align 4
  %is_active_thread = icmp ult i32 %2, %13
  br i1 %is_active_thread, label %then3, label %else4

then3:                                            ; preds = %ifcont
  %14 = getelementptr inbounds [32 x i32], ptr addrspace(3) @__openmp_nvptx_data_transfer_temporary_storage, i64 0, i32 %2
  %15 = getelementptr inbounds [3 x ptr], ptr %5, i64 0, i64 0
  %16 = load ptr, ptr %15, align 8
  %17 = getelementptr i32, ptr %16, i32 %6
  %18 = load volatile i32, ptr addrspace(3) %14, align 4
  store i32 %18, ptr %17, align 4
  br label %ifcont5

else4:                                            ; preds = %ifcont
  br label %ifcont5

ifcont5:                                          ; preds = %else4, %then3
  %19 = add nsw i32 %6, 1
  store i32 %19, ptr %.cnt.addr, align 4
  br label %precond

exit:                                             ; preds = %precond
  store i32 0, ptr %.cnt.addr6, align 4
  br label %precond7

precond7:                                         ; preds = %ifcont18, %exit
  %20 = load i32, ptr %.cnt.addr6, align 4
  %21 = icmp ult i32 %20, 2
  br i1 %21, label %body8, label %exit19

body8:                                            ; preds = %precond7
  %omp_global_thread_num9 = call i32 @__kmpc_global_thread_num(ptr @9)
  call void @__kmpc_barrier(ptr @8, i32 %omp_global_thread_num9)
  %warp_master10 = icmp eq i32 %nvptx_lane_id, 0
  br i1 %warp_master10, label %then11, label %else12

then11:                                           ; preds = %body8
  %22 = getelementptr inbounds [3 x ptr], ptr %5, i64 0, i64 1
  %23 = load ptr, ptr %22, align 8
  %24 = getelementptr i32, ptr %23, i32 %20
  %25 = getelementptr inbounds [32 x i32], ptr addrspace(3) @__openmp_nvptx_data_transfer_temporary_storage, i64 0, i32 %nvptx_warp_id
  %26 = load i32, ptr %24, align 4
  store volatile i32 %26, ptr addrspace(3) %25, align 4
  br label %ifcont13

else12:                                           ; preds = %body8
  br label %ifcont13

ifcont13:                                         ; preds = %else12, %then11
  %omp_global_thread_num14 = call i32 @__kmpc_global_thread_num(ptr @9)
  call void @__kmpc_barrier(ptr @8, i32 %omp_global_thread_num14)
  %27 = load i32, ptr %.addr1, align 4
  %is_active_thread15 = icmp ult i32 %2, %27
  br i1 %is_active_thread15, label %then16, label %else17

then16:                                           ; preds = %ifcont13
  %28 = getelementptr inbounds [32 x i32], ptr addrspace(3) @__openmp_nvptx_data_transfer_temporary_storage, i64 0, i32 %2
  %29 = getelementptr inbounds [3 x ptr], ptr %5, i64 0, i64 1
  %30 = load ptr, ptr %29, align 8
  %31 = getelementptr i32, ptr %30, i32 %20
  %32 = load volatile i32, ptr addrspace(3) %28, align 4
  store i32 %32, ptr %31, align 4
  br label %ifcont18

else17:                                           ; preds = %ifcont13
  br label %ifcont18

ifcont18:                                         ; preds = %else17, %then16
  %33 = add nsw i32 %20, 1
  store i32 %33, ptr %.cnt.addr6, align 4
  br label %precond7

exit19:                                           ; preds = %precond7
  %omp_global_thread_num20 = call i32 @__kmpc_global_thread_num(ptr @9)
  call void @__kmpc_barrier(ptr @8, i32 %omp_global_thread_num20)
  %warp_master21 = icmp eq i32 %nvptx_lane_id, 0
  br i1 %warp_master21, label %then22, label %else23

then22:                                           ; preds = %exit19
  %34 = getelementptr inbounds [3 x ptr], ptr %5, i64 0, i64 2
  %35 = load ptr, ptr %34, align 8
  %36 = getelementptr inbounds [32 x i32], ptr addrspace(3) @__openmp_nvptx_data_transfer_temporary_storage, i64 0, i32 %nvptx_warp_id
  %37 = load i8, ptr %35, align 1
  store volatile i8 %37, ptr addrspace(3) %36, align 1
  br label %ifcont24

else23:                                           ; preds = %exit19
  br label %ifcont24

ifcont24:                                         ; preds = %else23, %then22
  %omp_global_thread_num25 = call i32 @__kmpc_global_thread_num(ptr @9)
  call void @__kmpc_barrier(ptr @8, i32 %omp_global_thread_num25)
  %38 = load i32, ptr %.addr1, align 4
  %is_active_thread26 = icmp ult i32 %2, %38
  br i1 %is_active_thread26, label %then27, label %else28

then27:                                           ; preds = %ifcont24
  %39 = getelementptr inbounds [32 x i32], ptr addrspace(3) @__openmp_nvptx_data_transfer_temporary_storage, i64 0, i32 %2
  %40 = getelementptr inbounds [3 x ptr], ptr %5, i64 0, i64 2
  %41 = load ptr, ptr %40, align 8
  %42 = load volatile i8, ptr addrspace(3) %39, align 1
  store i8 %42, ptr %41, align 1
  br label %ifcont29

else28:                                           ; preds = %ifcont24
  br label %ifcont29

ifcont29:                                         ; preds = %else28, %then27
  ret void
}

declare i32 @__kmpc_get_hardware_thread_id_in_block() #2

declare i32 @__kmpc_global_thread_num(ptr) #2

declare void @__kmpc_barrier(ptr, i32) #4

declare i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(ptr, i64, ptr, ptr, ptr)

declare void @__kmpc_parallel_60(ptr, i32, i32, i32, i32, ptr, ptr, ptr, i64, i32) #5

define internal void @"__omp_offloading_fe00_510371_spmd_l28_omp_outlined_omp$reduction$reduction_func"(ptr noundef %0, ptr noundef %1) #3 {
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

define internal void @_omp_reduction_shuffle_and_reduce_func1(ptr noundef %0, i16 noundef signext %1, i16 noundef signext %2, i16 noundef signext %3) #3 {
entry:
  %.addr = alloca ptr, align 8
  %.addr1 = alloca i16, align 2
  %.addr2 = alloca i16, align 2
  %.addr3 = alloca i16, align 2
  %.omp.reduction.remote_reduce_list = alloca [3 x ptr], align 8
  %.omp.reduction.element = alloca double, align 8
  %.omp.reduction.element4 = alloca double, align 8
  %.omp.reduction.element5 = alloca i8, align 1
  store ptr %0, ptr %.addr, align 8
  store i16 %1, ptr %.addr1, align 2
  store i16 %2, ptr %.addr2, align 2
  store i16 %3, ptr %.addr3, align 2
  %4 = load ptr, ptr %.addr, align 8
  %5 = load i16, ptr %.addr1, align 2
  %6 = load i16, ptr %.addr2, align 2
  %7 = load i16, ptr %.addr3, align 2
  %8 = getelementptr inbounds [3 x ptr], ptr %4, i64 0, i64 0
  %9 = load ptr, ptr %8, align 8
  %10 = getelementptr inbounds [3 x ptr], ptr %.omp.reduction.remote_reduce_list, i64 0, i64 0
  %11 = getelementptr double, ptr %9, i64 1
  %12 = load i64, ptr %9, align 8
  %13 = call i32 @__kmpc_get_warp_size()
  %14 = trunc i32 %13 to i16
  %15 = call i64 @__kmpc_shuffle_int64(i64 %12, i16 %6, i16 %14)
  store i64 %15, ptr %.omp.reduction.element, align 8
  %16 = getelementptr i64, ptr %9, i64 1
  %17 = getelementptr i64, ptr %.omp.reduction.element, i64 1
  store ptr %.omp.reduction.element, ptr %10, align 8
  %18 = getelementptr inbounds [3 x ptr], ptr %4, i64 0, i64 1
  %19 = load ptr, ptr %18, align 8
  %20 = getelementptr inbounds [3 x ptr], ptr %.omp.reduction.remote_reduce_list, i64 0, i64 1
  %21 = getelementptr double, ptr %19, i64 1
  %22 = load i64, ptr %19, align 8
  %23 = call i32 @__kmpc_get_warp_size()
  %24 = trunc i32 %23 to i16
  %25 = call i64 @__kmpc_shuffle_int64(i64 %22, i16 %6, i16 %24)
  store i64 %25, ptr %.omp.reduction.element4, align 8
  %26 = getelementptr i64, ptr %19, i64 1
  %27 = getelementptr i64, ptr %.omp.reduction.element4, i64 1
  store ptr %.omp.reduction.element4, ptr %20, align 8
  %28 = getelementptr inbounds [3 x ptr], ptr %4, i64 0, i64 2
  %29 = load ptr, ptr %28, align 8
  %30 = getelementptr inbounds [3 x ptr], ptr %.omp.reduction.remote_reduce_list, i64 0, i64 2
  %31 = getelementptr i8, ptr %29, i64 1
  %32 = load i8, ptr %29, align 1
  %33 = sext i8 %32 to i32
  %34 = call i32 @__kmpc_get_warp_size()
  %35 = trunc i32 %34 to i16
  %36 = call i32 @__kmpc_shuffle_int32(i32 %33, i16 %6, i16 %35)
  %37 = trunc i32 %36 to i8
  store i8 %37, ptr %.omp.reduction.element5, align 1
  %38 = getelementptr i8, ptr %29, i64 1
  %39 = getelementptr i8, ptr %.omp.reduction.element5, i64 1
  store ptr %.omp.reduction.element5, ptr %30, align 8
  %40 = icmp eq i16 %7, 0
  %41 = icmp eq i16 %7, 1
  %42 = icmp ult i16 %5, %6
  %43 = and i1 %41, %42
  %44 = icmp eq i16 %7, 2
  %45 = and i16 %5, 1
  %46 = icmp eq i16 %45, 0
  %47 = and i1 %44, %46
  %48 = icmp sgt i16 %6, 0
  %49 = and i1 %47, %48
  %50 = or i1 %40, %43
  %51 = or i1 %50, %49
  br i1 %51, label %then, label %else

then:                                             ; preds = %entry
  call void @"__omp_offloading_fe00_510371_spmd_l28_omp_outlined_omp$reduction$reduction_func"(ptr %4, ptr %.omp.reduction.remote_reduce_list) #2
  br label %ifcont

else:                                             ; preds = %entry
  br label %ifcont

ifcont:                                           ; preds = %else, %then
  %52 = icmp eq i16 %7, 1
  %53 = icmp uge i16 %5, %6
  %54 = and i1 %52, %53
  br i1 %54, label %then6, label %else7

then6:                                            ; preds = %ifcont
  %55 = getelementptr inbounds [3 x ptr], ptr %.omp.reduction.remote_reduce_list, i64 0, i64 0
  %56 = load ptr, ptr %55, align 8
  %57 = getelementptr inbounds [3 x ptr], ptr %4, i64 0, i64 0
  %58 = load ptr, ptr %57, align 8
  %59 = load double, ptr %56, align 8
  store double %59, ptr %58, align 8
  %60 = getelementptr inbounds [3 x ptr], ptr %.omp.reduction.remote_reduce_list, i64 0, i64 1
  %61 = load ptr, ptr %60, align 8
  %62 = getelementptr inbounds [3 x ptr], ptr %4, i64 0, i64 1
  %63 = load ptr, ptr %62, align 8
  %64 = load double, ptr %61, align 8
  store double %64, ptr %63, align 8
  %65 = getelementptr inbounds [3 x ptr], ptr %.omp.reduction.remote_reduce_list, i64 0, i64 2
  %66 = load ptr, ptr %65, align 8
  %67 = getelementptr inbounds [3 x ptr], ptr %4, i64 0, i64 2
  %68 = load ptr, ptr %67, align 8
  %69 = load i8, ptr %66, align 1
  store i8 %69, ptr %68, align 1
  br label %ifcont8

else7:                                            ; preds = %ifcont
  br label %ifcont8

ifcont8:                                          ; preds = %else7, %then6
  ret void
}

define internal void @_omp_reduction_inter_warp_copy_func2(ptr noundef %0, i32 noundef %1) #3 {
entry:
  %.addr = alloca ptr, align 8
  %.addr1 = alloca i32, align 4
  %.cnt.addr = alloca i32, align 4
  %.cnt.addr6 = alloca i32, align 4
  store ptr %0, ptr %.addr, align 8
  store i32 %1, ptr %.addr1, align 4
  %2 = call i32 @__kmpc_get_hardware_thread_id_in_block()
  %3 = call i32 @__kmpc_get_hardware_thread_id_in_block()
  %nvptx_lane_id = and i32 %3, 31
  %4 = call i32 @__kmpc_get_hardware_thread_id_in_block()
  %nvptx_warp_id = ashr i32 %4, 5
  %5 = load ptr, ptr %.addr, align 8
  store i32 0, ptr %.cnt.addr, align 4
  br label %precond

precond:                                          ; preds = %ifcont5, %entry
  %6 = load i32, ptr %.cnt.addr, align 4
  %7 = icmp ult i32 %6, 2
  br i1 %7, label %body, label %exit

body:                                             ; preds = %precond
  %omp_global_thread_num = call i32 @__kmpc_global_thread_num(ptr @13)
  call void @__kmpc_barrier(ptr @12, i32 %omp_global_thread_num)
  %warp_master = icmp eq i32 %nvptx_lane_id, 0
  br i1 %warp_master, label %then, label %else

then:                                             ; preds = %body
  %8 = getelementptr inbounds [3 x ptr], ptr %5, i64 0, i64 0
  %9 = load ptr, ptr %8, align 8
  %10 = getelementptr i32, ptr %9, i32 %6
  %11 = getelementptr inbounds [32 x i32], ptr addrspace(3) @__openmp_nvptx_data_transfer_temporary_storage, i64 0, i32 %nvptx_warp_id
  %12 = load i32, ptr %10, align 4
  store volatile i32 %12, ptr addrspace(3) %11, align 4
  br label %ifcont

else:                                             ; preds = %body
  br label %ifcont

ifcont:                                           ; preds = %else, %then
  %omp_global_thread_num2 = call i32 @__kmpc_global_thread_num(ptr @13)
  call void @__kmpc_barrier(ptr @12, i32 %omp_global_thread_num2)
  %13 = load i32, ptr %.addr1, align 4
  %is_active_thread = icmp ult i32 %2, %13
  br i1 %is_active_thread, label %then3, label %else4

then3:                                            ; preds = %ifcont
  %14 = getelementptr inbounds [32 x i32], ptr addrspace(3) @__openmp_nvptx_data_transfer_temporary_storage, i64 0, i32 %2
  %15 = getelementptr inbounds [3 x ptr], ptr %5, i64 0, i64 0
  %16 = load ptr, ptr %15, align 8
  %17 = getelementptr i32, ptr %16, i32 %6
  %18 = load volatile i32, ptr addrspace(3) %14, align 4
  store i32 %18, ptr %17, align 4
  br label %ifcont5

else4:                                            ; preds = %ifcont
  br label %ifcont5

ifcont5:                                          ; preds = %else4, %then3
  %19 = add nsw i32 %6, 1
  store i32 %19, ptr %.cnt.addr, align 4
  br label %precond

exit:                                             ; preds = %precond
  store i32 0, ptr %.cnt.addr6, align 4
  br label %precond7

precond7:                                         ; preds = %ifcont18, %exit
  %20 = load i32, ptr %.cnt.addr6, align 4
  %21 = icmp ult i32 %20, 2
  br i1 %21, label %body8, label %exit19

body8:                                            ; preds = %precond7
  %omp_global_thread_num9 = call i32 @__kmpc_global_thread_num(ptr @13)
  call void @__kmpc_barrier(ptr @12, i32 %omp_global_thread_num9)
  %warp_master10 = icmp eq i32 %nvptx_lane_id, 0
  br i1 %warp_master10, label %then11, label %else12

then11:                                           ; preds = %body8
  %22 = getelementptr inbounds [3 x ptr], ptr %5, i64 0, i64 1
  %23 = load ptr, ptr %22, align 8
  %24 = getelementptr i32, ptr %23, i32 %20
  %25 = getelementptr inbounds [32 x i32], ptr addrspace(3) @__openmp_nvptx_data_transfer_temporary_storage, i64 0, i32 %nvptx_warp_id
  %26 = load i32, ptr %24, align 4
  store volatile i32 %26, ptr addrspace(3) %25, align 4
  br label %ifcont13

else12:                                           ; preds = %body8
  br label %ifcont13

ifcont13:                                         ; preds = %else12, %then11
  %omp_global_thread_num14 = call i32 @__kmpc_global_thread_num(ptr @13)
  call void @__kmpc_barrier(ptr @12, i32 %omp_global_thread_num14)
  %27 = load i32, ptr %.addr1, align 4
  %is_active_thread15 = icmp ult i32 %2, %27
  br i1 %is_active_thread15, label %then16, label %else17

then16:                                           ; preds = %ifcont13
  %28 = getelementptr inbounds [32 x i32], ptr addrspace(3) @__openmp_nvptx_data_transfer_temporary_storage, i64 0, i32 %2
  %29 = getelementptr inbounds [3 x ptr], ptr %5, i64 0, i64 1
  %30 = load ptr, ptr %29, align 8
  %31 = getelementptr i32, ptr %30, i32 %20
  %32 = load volatile i32, ptr addrspace(3) %28, align 4
  store i32 %32, ptr %31, align 4
  br label %ifcont18

else17:                                           ; preds = %ifcont13
  br label %ifcont18

ifcont18:                                         ; preds = %else17, %then16
  %33 = add nsw i32 %20, 1
  store i32 %33, ptr %.cnt.addr6, align 4
  br label %precond7

exit19:                                           ; preds = %precond7
  %omp_global_thread_num20 = call i32 @__kmpc_global_thread_num(ptr @13)
  call void @__kmpc_barrier(ptr @12, i32 %omp_global_thread_num20)
  %warp_master21 = icmp eq i32 %nvptx_lane_id, 0
  br i1 %warp_master21, label %then22, label %else23

then22:                                           ; preds = %exit19
  %34 = getelementptr inbounds [3 x ptr], ptr %5, i64 0, i64 2
  %35 = load ptr, ptr %34, align 8
  %36 = getelementptr inbounds [32 x i32], ptr addrspace(3) @__openmp_nvptx_data_transfer_temporary_storage, i64 0, i32 %nvptx_warp_id
  %37 = load i8, ptr %35, align 1
  store volatile i8 %37, ptr addrspace(3) %36, align 1
  br label %ifcont24

else23:                                           ; preds = %exit19
  br label %ifcont24

ifcont24:                                         ; preds = %else23, %then22
  %omp_global_thread_num25 = call i32 @__kmpc_global_thread_num(ptr @13)
  call void @__kmpc_barrier(ptr @12, i32 %omp_global_thread_num25)
  %38 = load i32, ptr %.addr1, align 4
  %is_active_thread26 = icmp ult i32 %2, %38
  br i1 %is_active_thread26, label %then27, label %else28

then27:                                           ; preds = %ifcont24
  %39 = getelementptr inbounds [32 x i32], ptr addrspace(3) @__openmp_nvptx_data_transfer_temporary_storage, i64 0, i32 %2
  %40 = getelementptr inbounds [3 x ptr], ptr %5, i64 0, i64 2
  %41 = load ptr, ptr %40, align 8
  %42 = load volatile i8, ptr addrspace(3) %39, align 1
  store i8 %42, ptr %41, align 1
  br label %ifcont29

else28:                                           ; preds = %ifcont24
  br label %ifcont29

ifcont29:                                         ; preds = %else28, %then27
  ret void
}

define internal void @_omp_reduction_list_to_global_copy_func(ptr noundef %0, i32 noundef %1, ptr noundef %2) #3 {
entry:
  %.addr = alloca ptr, align 8
  %.addr1 = alloca i32, align 4
  %.addr2 = alloca ptr, align 8
  store ptr %0, ptr %.addr, align 8
  store i32 %1, ptr %.addr1, align 4
  store ptr %2, ptr %.addr2, align 8
  %3 = load ptr, ptr %.addr2, align 8
  %4 = load ptr, ptr %.addr, align 8
  %5 = load i32, ptr %.addr1, align 4
  %6 = getelementptr inbounds [3 x ptr], ptr %3, i64 0, i64 0
  %7 = load ptr, ptr %6, align 8
  %8 = getelementptr inbounds %struct._globalized_locals_ty, ptr %4, i32 %5
  %9 = getelementptr inbounds %struct._globalized_locals_ty, ptr %8, i32 0, i32 0
  %10 = load double, ptr %7, align 8
  store double %10, ptr %9, align 8
  %11 = getelementptr inbounds [3 x ptr], ptr %3, i64 0, i64 1
  %12 = load ptr, ptr %11, align 8
  %13 = getelementptr inbounds %struct._globalized_locals_ty, ptr %4, i32 %5
  %14 = getelementptr inbounds %struct._globalized_locals_ty, ptr %13, i32 0, i32 1
  %15 = load double, ptr %12, align 8
  store double %15, ptr %14, align 8
  %16 = getelementptr inbounds [3 x ptr], ptr %3, i64 0, i64 2
  %17 = load ptr, ptr %16, align 8
  %18 = getelementptr inbounds %struct._globalized_locals_ty, ptr %4, i32 %5
  %19 = getelementptr inbounds %struct._globalized_locals_ty, ptr %18, i32 0, i32 2
  %20 = load i8, ptr %17, align 1
  store i8 %20, ptr %19, align 1
  ret void
}

define internal void @_omp_reduction_global_to_list_copy_func(ptr noundef %0, i32 noundef %1, ptr noundef %2) #3 {
entry:
  %.addr = alloca ptr, align 8
  %.addr1 = alloca i32, align 4
  %.addr2 = alloca ptr, align 8
  store ptr %0, ptr %.addr, align 8
  store i32 %1, ptr %.addr1, align 4
  store ptr %2, ptr %.addr2, align 8
  %3 = load ptr, ptr %.addr2, align 8
  %4 = load ptr, ptr %.addr, align 8
  %5 = load i32, ptr %.addr1, align 4
  %6 = getelementptr inbounds [3 x ptr], ptr %3, i64 0, i64 0
  %7 = load ptr, ptr %6, align 8
  %8 = getelementptr inbounds %struct._globalized_locals_ty, ptr %4, i32 %5
  %9 = getelementptr inbounds %struct._globalized_locals_ty, ptr %8, i32 0, i32 0
  %10 = load double, ptr %9, align 8
  store double %10, ptr %7, align 8
  %11 = getelementptr inbounds [3 x ptr], ptr %3, i64 0, i64 1
  %12 = load ptr, ptr %11, align 8
  %13 = getelementptr inbounds %struct._globalized_locals_ty, ptr %4, i32 %5
  %14 = getelementptr inbounds %struct._globalized_locals_ty, ptr %13, i32 0, i32 1
  %15 = load double, ptr %14, align 8
  store double %15, ptr %12, align 8
  %16 = getelementptr inbounds [3 x ptr], ptr %3, i64 0, i64 2
  %17 = load ptr, ptr %16, align 8
  %18 = getelementptr inbounds %struct._globalized_locals_ty, ptr %4, i32 %5
  %19 = getelementptr inbounds %struct._globalized_locals_ty, ptr %18, i32 0, i32 2
  %20 = load i8, ptr %19, align 1
  store i8 %20, ptr %17, align 1
  ret void
}

define internal void @_omp_reduction_global_to_list_reduce_func(ptr noundef %0, i32 noundef %1, ptr noundef %2) #3 {
entry:
  %.addr = alloca ptr, align 8
  %.addr1 = alloca i32, align 4
  %.addr2 = alloca ptr, align 8
  %.omp.reduction.red_list = alloca [3 x ptr], align 8
  store ptr %0, ptr %.addr, align 8
  store i32 %1, ptr %.addr1, align 4
  store ptr %2, ptr %.addr2, align 8
  %3 = load ptr, ptr %.addr, align 8
  %4 = load i32, ptr %.addr1, align 4
  %5 = getelementptr inbounds [3 x ptr], ptr %.omp.reduction.red_list, i64 0, i64 0
  %6 = getelementptr inbounds %struct._globalized_locals_ty, ptr %3, i32 %4
  %7 = getelementptr inbounds %struct._globalized_locals_ty, ptr %6, i32 0, i32 0
  store ptr %7, ptr %5, align 8
  %8 = getelementptr inbounds [3 x ptr], ptr %.omp.reduction.red_list, i64 0, i64 1
  %9 = getelementptr inbounds %struct._globalized_locals_ty, ptr %3, i32 %4
  %10 = getelementptr inbounds %struct._globalized_locals_ty, ptr %9, i32 0, i32 1
  store ptr %10, ptr %8, align 8
  %11 = getelementptr inbounds [3 x ptr], ptr %.omp.reduction.red_list, i64 0, i64 2
  %12 = getelementptr inbounds %struct._globalized_locals_ty, ptr %3, i32 %4
  %13 = getelementptr inbounds %struct._globalized_locals_ty, ptr %12, i32 0, i32 2
  store ptr %13, ptr %11, align 8
  %14 = load ptr, ptr %.addr2, align 8
  call void @"__omp_offloading_fe00_510371_spmd_l28_omp_outlined_omp$reduction$reduction_func"(ptr %14, ptr %.omp.reduction.red_list) #2
  ret void
}

declare i32 @__kmpc_gpu_xteam_reduce_nowait(ptr, ptr, ptr, ptr, ptr, ptr, ptr)

declare void @__kmpc_target_deinit()

define weak_odr protected ptx_kernel void @__omp_offloading_fe00_510371_generic_l34(ptr noalias noundef %dyn_ptr) #6 {
entry:
  %dyn_ptr.addr = alloca ptr, align 8
  %captured_vars_addrs = alloca [2 x ptr], align 8
  store ptr %dyn_ptr, ptr %dyn_ptr.addr, align 8
  %0 = call i32 @__kmpc_target_init(ptr @__omp_offloading_fe00_510371_generic_l34_kernel_environment, ptr %dyn_ptr)
  %exec_user_code = icmp eq i32 %0, -1
  br i1 %exec_user_code, label %user_code.entry, label %worker.exit

user_code.entry:                                  ; preds = %entry
  %first = call align 16 ptr @__kmpc_alloc_shared(i64 4)
  %second = call align 16 ptr @__kmpc_alloc_shared(i64 4)
  %1 = call i32 @__kmpc_global_thread_num(ptr @19)
  store i32 1, ptr %first, align 4
  store i32 2, ptr %second, align 4
  %2 = getelementptr inbounds [2 x ptr], ptr %captured_vars_addrs, i64 0, i64 0
  store ptr %first, ptr %2, align 8
  %3 = getelementptr inbounds [2 x ptr], ptr %captured_vars_addrs, i64 0, i64 1
  store ptr %second, ptr %3, align 8
  call void @__kmpc_parallel_60(ptr @19, i32 %1, i32 1, i32 13, i32 -1, ptr @__omp_offloading_fe00_510371_generic_l34_omp_outlined, ptr @__omp_offloading_fe00_510371_generic_l34_omp_outlined_wrapper, ptr %captured_vars_addrs, i64 2, i32 0)
  call void @__kmpc_free_shared(ptr %second, i64 4)
  call void @__kmpc_free_shared(ptr %first, i64 4)
  call void @__kmpc_target_deinit()
  ret void

worker.exit:                                      ; preds = %entry
  ret void
}

declare noalias ptr @__kmpc_alloc_shared(i64) #7

define internal void @__omp_offloading_fe00_510371_generic_l34_omp_outlined(ptr noalias noundef %.global_tid., ptr noalias noundef %.bound_tid., ptr noundef nonnull align 4 dereferenceable(4) %first, ptr noundef nonnull align 4 dereferenceable(4) %second) #1 {
entry:
  %.global_tid..addr = alloca ptr, align 8
  %.bound_tid..addr = alloca ptr, align 8
  %first.addr = alloca ptr, align 8
  %second.addr = alloca ptr, align 8
  store ptr %.global_tid., ptr %.global_tid..addr, align 8
  store ptr %.bound_tid., ptr %.bound_tid..addr, align 8
  store ptr %first, ptr %first.addr, align 8
  store ptr %second, ptr %second.addr, align 8
  %0 = load ptr, ptr %first.addr, align 8, !nonnull !10, !align !12
  %1 = load ptr, ptr %second.addr, align 8, !nonnull !10, !align !12
  %2 = load ptr, ptr %.global_tid..addr, align 8
  %3 = load i32, ptr %2, align 4
  %4 = call i32 @__kmpc_master(ptr @17, i32 %3)
  %5 = icmp ne i32 %4, 0
  br i1 %5, label %omp_if.then, label %omp_if.end

omp_if.then:                                      ; preds = %entry
  %6 = load i32, ptr %0, align 4
  %7 = load i32, ptr %1, align 4
  %add = add nsw i32 %6, %7
  %conv = sext i32 %add to i64
  call void @use(i64 noundef %conv) #11
  call void @__kmpc_end_master(ptr @17, i32 %3)
  br label %omp_if.end

omp_if.end:                                       ; preds = %omp_if.then, %entry
  ret void
}

declare i32 @__kmpc_master(ptr, i32) #2

declare void @__kmpc_end_master(ptr, i32) #2

declare void @use(i64 noundef) #8

define internal void @__omp_offloading_fe00_510371_generic_l34_omp_outlined_wrapper(i16 noundef zeroext %0, i32 noundef %1) #3 {
entry:
  %.addr = alloca i16, align 2
  %.addr1 = alloca i32, align 4
  %.zero.addr = alloca i32, align 4
  %global_args = alloca ptr, align 8
  store i16 %0, ptr %.addr, align 2
  store i32 %1, ptr %.addr1, align 4
  store i32 0, ptr %.zero.addr, align 4
  call void @__kmpc_get_shared_variables(ptr %global_args)
  %2 = load ptr, ptr %global_args, align 8
  %3 = getelementptr inbounds ptr, ptr %2, i64 0
  %4 = load ptr, ptr %3, align 8
  %5 = getelementptr inbounds ptr, ptr %2, i64 1
  %6 = load ptr, ptr %5, align 8
  call void @__omp_offloading_fe00_510371_generic_l34_omp_outlined(ptr %.addr1, ptr %.zero.addr, ptr %4, ptr %6) #2
  ret void
}

declare void @__kmpc_get_shared_variables(ptr)

declare void @__kmpc_free_shared(ptr allocptr captures(none), i64) #9

define hidden void @blocks(i32 noundef %n) #10 {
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
  %0 = call i32 @__kmpc_global_thread_num(ptr @22)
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
  call void @__kmpc_for_static_init_4(ptr @21, i32 %0, i32 34, ptr %.omp.is_last, ptr %.omp.lb, ptr %.omp.ub, ptr %.omp.stride, i32 1, i32 1)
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
  call void @use(i64 noundef %conv) #11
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
  call void @__kmpc_for_static_fini(ptr @21, i32 %0)
  br label %omp.precond.end

omp.precond.end:                                  ; preds = %omp.loop.exit, %entry
  call void @__kmpc_barrier(ptr @23, i32 %0)
  ret void
}

define hidden void @chunks(i32 noundef %n) #10 {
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
  %0 = call i32 @__kmpc_global_thread_num(ptr @26)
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
  call void @__kmpc_for_static_init_4u(ptr @25, i32 %0, i32 33, ptr %.omp.is_last, ptr %.omp.lb, ptr %.omp.ub, ptr %.omp.stride, i32 1, i32 7)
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
  call void @use(i64 noundef %conv) #11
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
  call void @__kmpc_for_static_fini(ptr @25, i32 %0)
  br label %omp.precond.end

omp.precond.end:                                  ; preds = %omp.dispatch.end, %entry
  call void @__kmpc_barrier(ptr @27, i32 %0)
  ret void
}

declare void @__kmpc_for_static_init_4u(ptr, i32, i32, ptr, ptr, ptr, ptr, i32, i32) #2

define hidden void @dynamic(i64 noundef %n) #10 {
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
  %0 = call i32 @__kmpc_global_thread_num(ptr @29)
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
  call void @__kmpc_dispatch_init_8(ptr @29, i32 %0, i32 1073741859, i64 0, i64 %5, i64 1, i64 1)
  br label %omp.dispatch.cond

omp.dispatch.cond:                                ; preds = %omp.dispatch.inc, %omp.precond.then
  %6 = call i32 @__kmpc_dispatch_next_8(ptr @29, i32 %0, ptr %.omp.is_last, ptr %.omp.lb, ptr %.omp.ub, ptr %.omp.stride)
  %tobool = icmp ne i32 %6, 0
  br i1 %tobool, label %omp.dispatch.body, label %omp.dispatch.end

omp.dispatch.body:                                ; preds = %omp.dispatch.cond
  %7 = load i64, ptr %.omp.lb, align 8
  store i64 %7, ptr %.omp.iv, align 8
  br label %omp.inner.for.cond

omp.inner.for.cond:                               ; preds = %omp.inner.for.inc, %omp.dispatch.body
  %8 = load i64, ptr %.omp.iv, align 8, !llvm.access.group !13
  %9 = load i64, ptr %.omp.ub, align 8, !llvm.access.group !13
  %cmp4 = icmp sle i64 %8, %9
  br i1 %cmp4, label %omp.inner.for.body, label %omp.inner.for.end

omp.inner.for.body:                               ; preds = %omp.inner.for.cond
  %10 = load i64, ptr %.omp.iv, align 8, !llvm.access.group !13
  %mul = mul nsw i64 %10, 1
  %add = add nsw i64 0, %mul
  store i64 %add, ptr %i3, align 8, !llvm.access.group !13
  %11 = load i64, ptr %i3, align 8, !llvm.access.group !13
  call void @use(i64 noundef %11) #11, !llvm.access.group !13
  br label %omp.body.continue

omp.body.continue:                                ; preds = %omp.inner.for.body
  br label %omp.inner.for.inc

omp.inner.for.inc:                                ; preds = %omp.body.continue
  %12 = load i64, ptr %.omp.iv, align 8, !llvm.access.group !13
  %add5 = add nsw i64 %12, 1
  store i64 %add5, ptr %.omp.iv, align 8, !llvm.access.group !13
  br label %omp.inner.for.cond, !llvm.loop !14

omp.inner.for.end:                                ; preds = %omp.inner.for.cond
  br label %omp.dispatch.inc

omp.dispatch.inc:                                 ; preds = %omp.inner.for.end
  br label %omp.dispatch.cond

omp.dispatch.end:                                 ; preds = %omp.dispatch.cond
  call void @__kmpc_dispatch_deinit(ptr @29, i32 %0)
  br label %omp.precond.end

omp.precond.end:                                  ; preds = %omp.dispatch.end, %entry
  call void @__kmpc_barrier(ptr @30, i32 %0)
  ret void
}

declare void @__kmpc_dispatch_init_8(ptr, i32, i32, i64, i64, i64, i64) #2

declare i32 @__kmpc_dispatch_next_8(ptr, i32, ptr, ptr, ptr, ptr) #2

declare void @__kmpc_dispatch_deinit(ptr, i32) #2

define hidden void @guided(i64 noundef %n) #10 {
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
  %5 = load i64, ptr %.capture_expr.1, align 8
  call void @__kmpc_dispatch_init_8u(ptr @32, i32 %0, i32 1073741860, i64 0, i64 %5, i64 1, i64 1)
  br label %omp.dispatch.cond

omp.dispatch.cond:                                ; preds = %omp.dispatch.inc, %omp.precond.then
  %6 = call i32 @__kmpc_dispatch_next_8u(ptr @32, i32 %0, ptr %.omp.is_last, ptr %.omp.lb, ptr %.omp.ub, ptr %.omp.stride)
  %tobool = icmp ne i32 %6, 0
  br i1 %tobool, label %omp.dispatch.body, label %omp.dispatch.end

omp.dispatch.body:                                ; preds = %omp.dispatch.cond
  %7 = load i64, ptr %.omp.lb, align 8
  store i64 %7, ptr %.omp.iv, align 8
  br label %omp.inner.for.cond

omp.inner.for.cond:                               ; preds = %omp.inner.for.inc, %omp.dispatch.body
  %8 = load i64, ptr %.omp.iv, align 8, !llvm.access.group !16
  %9 = load i64, ptr %.omp.ub, align 8, !llvm.access.group !16
  %add = add i64 %9, 1
  %cmp4 = icmp ult i64 %8, %add
  br i1 %cmp4, label %omp.inner.for.body, label %omp.inner.for.end

omp.inner.for.body:                               ; preds = %omp.inner.for.cond
  %10 = load i64, ptr %.omp.iv, align 8, !llvm.access.group !16
  %mul = mul i64 %10, 1
  %add5 = add i64 0, %mul
  store i64 %add5, ptr %i3, align 8, !llvm.access.group !16
  %11 = load i64, ptr %i3, align 8, !llvm.access.group !16
  call void @use(i64 noundef %11) #11, !llvm.access.group !16
  br label %omp.body.continue

omp.body.continue:                                ; preds = %omp.inner.for.body
  br label %omp.inner.for.inc

omp.inner.for.inc:                                ; preds = %omp.body.continue
  %12 = load i64, ptr %.omp.iv, align 8, !llvm.access.group !16
  %add6 = add i64 %12, 1
  store i64 %add6, ptr %.omp.iv, align 8, !llvm.access.group !16
  br label %omp.inner.for.cond, !llvm.loop !17

omp.inner.for.end:                                ; preds = %omp.inner.for.cond
  br label %omp.dispatch.inc

omp.dispatch.inc:                                 ; preds = %omp.inner.for.end
  br label %omp.dispatch.cond

omp.dispatch.end:                                 ; preds = %omp.dispatch.cond
  call void @__kmpc_dispatch_deinit(ptr @32, i32 %0)
  br label %omp.precond.end

omp.precond.end:                                  ; preds = %omp.dispatch.end, %entry
  call void @__kmpc_barrier(ptr @33, i32 %0)
  ret void
}

declare void @__kmpc_dispatch_init_8u(ptr, i32, i32, i64, i64, i64, i64) #2

declare i32 @__kmpc_dispatch_next_8u(ptr, i32, ptr, ptr, ptr, ptr) #2

define hidden void @runtime(i32 noundef %n) #10 {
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
  %5 = load i32, ptr %.capture_expr.1, align 4
  call void @__kmpc_dispatch_init_4(ptr @35, i32 %0, i32 1073741861, i32 0, i32 %5, i32 1, i32 1)
  br label %omp.dispatch.cond

omp.dispatch.cond:                                ; preds = %omp.dispatch.inc, %omp.precond.then
  %6 = call i32 @__kmpc_dispatch_next_4(ptr @35, i32 %0, ptr %.omp.is_last, ptr %.omp.lb, ptr %.omp.ub, ptr %.omp.stride)
  %tobool = icmp ne i32 %6, 0
  br i1 %tobool, label %omp.dispatch.body, label %omp.dispatch.end

omp.dispatch.body:                                ; preds = %omp.dispatch.cond
  %7 = load i32, ptr %.omp.lb, align 4
  store i32 %7, ptr %.omp.iv, align 4
  br label %omp.inner.for.cond

omp.inner.for.cond:                               ; preds = %omp.inner.for.inc, %omp.dispatch.body
  %8 = load i32, ptr %.omp.iv, align 4, !llvm.access.group !19
  %9 = load i32, ptr %.omp.ub, align 4, !llvm.access.group !19
  %cmp4 = icmp sle i32 %8, %9
  br i1 %cmp4, label %omp.inner.for.body, label %omp.inner.for.end

omp.inner.for.body:                               ; preds = %omp.inner.for.cond
  %10 = load i32, ptr %.omp.iv, align 4, !llvm.access.group !19
  %mul = mul nsw i32 %10, 1
  %add = add nsw i32 0, %mul
  store i32 %add, ptr %i3, align 4, !llvm.access.group !19
  %11 = load i32, ptr %i3, align 4, !llvm.access.group !19
  %conv = sext i32 %11 to i64
  call void @use(i64 noundef %conv) #11, !llvm.access.group !19
  br label %omp.body.continue

omp.body.continue:                                ; preds = %omp.inner.for.body
  br label %omp.inner.for.inc

omp.inner.for.inc:                                ; preds = %omp.body.continue
  %12 = load i32, ptr %.omp.iv, align 4, !llvm.access.group !19
  %add5 = add nsw i32 %12, 1
  store i32 %add5, ptr %.omp.iv, align 4, !llvm.access.group !19
  br label %omp.inner.for.cond, !llvm.loop !20

omp.inner.for.end:                                ; preds = %omp.inner.for.cond
  br label %omp.dispatch.inc

omp.dispatch.inc:                                 ; preds = %omp.inner.for.end
  br label %omp.dispatch.cond

omp.dispatch.end:                                 ; preds = %omp.dispatch.cond
  call void @__kmpc_dispatch_deinit(ptr @35, i32 %0)
  br label %omp.precond.end

omp.precond.end:                                  ; preds = %omp.dispatch.end, %entry
  call void @__kmpc_barrier(ptr @36, i32 %0)
  ret void
}

declare void @__kmpc_dispatch_init_4(ptr, i32, i32, i32, i32, i32, i32) #2

declare i32 @__kmpc_dispatch_next_4(ptr, i32, ptr, ptr, ptr, ptr) #2

define hidden void @automatic(i32 noundef %n) #10 {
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
  %0 = call i32 @__kmpc_global_thread_num(ptr @38)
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
  call void @__kmpc_dispatch_init_4(ptr @38, i32 %0, i32 1073741862, i32 0, i32 %5, i32 1, i32 1)
  br label %omp.dispatch.cond

omp.dispatch.cond:                                ; preds = %omp.dispatch.inc, %omp.precond.then
  %6 = call i32 @__kmpc_dispatch_next_4(ptr @38, i32 %0, ptr %.omp.is_last, ptr %.omp.lb, ptr %.omp.ub, ptr %.omp.stride)
  %tobool = icmp ne i32 %6, 0
  br i1 %tobool, label %omp.dispatch.body, label %omp.dispatch.end

omp.dispatch.body:                                ; preds = %omp.dispatch.cond
  %7 = load i32, ptr %.omp.lb, align 4
  store i32 %7, ptr %.omp.iv, align 4
  br label %omp.inner.for.cond

omp.inner.for.cond:                               ; preds = %omp.inner.for.inc, %omp.dispatch.body
  %8 = load i32, ptr %.omp.iv, align 4, !llvm.access.group !22
  %9 = load i32, ptr %.omp.ub, align 4, !llvm.access.group !22
  %cmp4 = icmp sle i32 %8, %9
  br i1 %cmp4, label %omp.inner.for.body, label %omp.inner.for.end

omp.inner.for.body:                               ; preds = %omp.inner.for.cond
  %10 = load i32, ptr %.omp.iv, align 4, !llvm.access.group !22
  %mul = mul nsw i32 %10, 1
  %add = add nsw i32 0, %mul
  store i32 %add, ptr %i3, align 4, !llvm.access.group !22
  %11 = load i32, ptr %i3, align 4, !llvm.access.group !22
  %conv = sext i32 %11 to i64
  call void @use(i64 noundef %conv) #11, !llvm.access.group !22
  br label %omp.body.continue

omp.body.continue:                                ; preds = %omp.inner.for.body
  br label %omp.inner.for.inc

omp.inner.for.inc:                                ; preds = %omp.body.continue
  %12 = load i32, ptr %.omp.iv, align 4, !llvm.access.group !22
  %add5 = add nsw i32 %12, 1
  store i32 %add5, ptr %.omp.iv, align 4, !llvm.access.group !22
  br label %omp.inner.for.cond, !llvm.loop !23

omp.inner.for.end:                                ; preds = %omp.inner.for.cond
  br label %omp.dispatch.inc

omp.dispatch.inc:                                 ; preds = %omp.inner.for.end
  br label %omp.dispatch.cond

omp.dispatch.end:                                 ; preds = %omp.dispatch.cond
  call void @__kmpc_dispatch_deinit(ptr @38, i32 %0)
  br label %omp.precond.end

omp.precond.end:                                  ; preds = %omp.dispatch.end, %entry
  call void @__kmpc_barrier(ptr @39, i32 %0)
  ret void
}

define hidden void @simd_chunks(i64 noundef %n) #10 {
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
  %0 = call i32 @__kmpc_global_thread_num(ptr @42)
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
  call void @__kmpc_for_static_init_8(ptr @41, i32 %0, i32 45, ptr %.omp.is_last, ptr %.omp.lb, ptr %.omp.ub, ptr %.omp.stride, i64 1, i64 7)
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
  %12 = load i64, ptr %.omp.iv, align 8, !llvm.access.group !25
  %13 = load i64, ptr %.omp.ub, align 8, !llvm.access.group !25
  %cmp6 = icmp sle i64 %12, %13
  br i1 %cmp6, label %omp.inner.for.body, label %omp.inner.for.end

omp.inner.for.body:                               ; preds = %omp.inner.for.cond
  %14 = load i64, ptr %.omp.iv, align 8, !llvm.access.group !25
  %mul = mul nsw i64 %14, 1
  %add = add nsw i64 0, %mul
  store i64 %add, ptr %i3, align 8, !llvm.access.group !25
  %15 = load i64, ptr %i3, align 8, !llvm.access.group !25
  call void @use(i64 noundef %15) #11, !llvm.access.group !25
  br label %omp.body.continue

omp.body.continue:                                ; preds = %omp.inner.for.body
  br label %omp.inner.for.inc

omp.inner.for.inc:                                ; preds = %omp.body.continue
  %16 = load i64, ptr %.omp.iv, align 8, !llvm.access.group !25
  %add7 = add nsw i64 %16, 1
  store i64 %add7, ptr %.omp.iv, align 8, !llvm.access.group !25
  br label %omp.inner.for.cond, !llvm.loop !26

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
  call void @__kmpc_for_static_fini(ptr @41, i32 %0)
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
  call void @__kmpc_barrier(ptr @43, i32 %0)
  ret void
}

declare void @__kmpc_for_static_init_8(ptr, i32, i32, ptr, ptr, ptr, ptr, i64, i64) #2

define hidden void @ordered(i32 noundef %n) #10 {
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
  %0 = call i32 @__kmpc_global_thread_num(ptr @45)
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
  call void @__kmpc_dispatch_init_4(ptr @45, i32 %0, i32 1073741891, i32 0, i32 %5, i32 1, i32 1)
  br label %omp.dispatch.cond

omp.dispatch.cond:                                ; preds = %omp.dispatch.inc, %omp.precond.then
  %6 = call i32 @__kmpc_dispatch_next_4(ptr @45, i32 %0, ptr %.omp.is_last, ptr %.omp.lb, ptr %.omp.ub, ptr %.omp.stride)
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
  call void @use(i64 noundef %conv) #11
  br label %omp.body.continue

omp.body.continue:                                ; preds = %omp.inner.for.body
  br label %omp.inner.for.inc

omp.inner.for.inc:                                ; preds = %omp.body.continue
  %12 = load i32, ptr %.omp.iv, align 4
  %add5 = add nsw i32 %12, 1
  store i32 %add5, ptr %.omp.iv, align 4
  call void @__kmpc_dispatch_fini_4(ptr @45, i32 %0)
  br label %omp.inner.for.cond

omp.inner.for.end:                                ; preds = %omp.inner.for.cond
  br label %omp.dispatch.inc

omp.dispatch.inc:                                 ; preds = %omp.inner.for.end
  br label %omp.dispatch.cond

omp.dispatch.end:                                 ; preds = %omp.dispatch.cond
  call void @__kmpc_dispatch_deinit(ptr @45, i32 %0)
  br label %omp.precond.end

omp.precond.end:                                  ; preds = %omp.dispatch.end, %entry
  call void @__kmpc_barrier(ptr @46, i32 %0)
  ret void
}

declare void @__kmpc_dispatch_fini_4(ptr, i32) #2

define hidden void @monotonic(i32 noundef %n) #10 {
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
  %0 = call i32 @__kmpc_global_thread_num(ptr @48)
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
  call void @__kmpc_dispatch_init_4(ptr @48, i32 %0, i32 536870947, i32 0, i32 %5, i32 1, i32 1)
  br label %omp.dispatch.cond

omp.dispatch.cond:                                ; preds = %omp.dispatch.inc, %omp.precond.then
  %6 = call i32 @__kmpc_dispatch_next_4(ptr @48, i32 %0, ptr %.omp.is_last, ptr %.omp.lb, ptr %.omp.ub, ptr %.omp.stride)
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
  call void @use(i64 noundef %conv) #11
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
  call void @__kmpc_dispatch_deinit(ptr @48, i32 %0)
  br label %omp.precond.end

omp.precond.end:                                  ; preds = %omp.dispatch.end, %entry
  call void @__kmpc_barrier(ptr @49, i32 %0)
  ret void
}

define hidden void @team_blocks(i64 noundef %n) #10 {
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
  %0 = call i32 @__kmpc_global_thread_num(ptr @52)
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
  call void @__kmpc_distribute_static_init_8u(ptr @51, i32 %0, i32 92, ptr %.omp.is_last, ptr %.omp.lb, ptr %.omp.ub, ptr %.omp.stride, i64 1, i64 1)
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
  call void @use(i64 noundef %13) #11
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
  call void @__kmpc_distribute_static_fini(ptr @51, i32 %0)
  br label %omp.precond.end

omp.precond.end:                                  ; preds = %omp.loop.exit, %entry
  ret void
}

declare void @__kmpc_distribute_static_init_8u(ptr, i32, i32, ptr, ptr, ptr, ptr, i64, i64) #2

declare void @__kmpc_distribute_static_fini(ptr, i32) #2

define hidden void @team_chunks(i32 noundef %n) #10 {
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
  %0 = call i32 @__kmpc_global_thread_num(ptr @55)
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
  call void @__kmpc_distribute_static_init_4(ptr @54, i32 %0, i32 91, ptr %.omp.is_last, ptr %.omp.lb, ptr %.omp.ub, ptr %.omp.stride, i32 1, i32 7)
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
  %12 = load i32, ptr %.omp.iv, align 4, !llvm.access.group !29
  %13 = load i32, ptr %.omp.ub, align 4, !llvm.access.group !29
  %cmp6 = icmp sle i32 %12, %13
  br i1 %cmp6, label %omp.inner.for.body, label %omp.inner.for.end

omp.inner.for.body:                               ; preds = %omp.inner.for.cond
  %14 = load i32, ptr %.omp.iv, align 4, !llvm.access.group !29
  %mul = mul nsw i32 %14, 1
  %add = add nsw i32 0, %mul
  store i32 %add, ptr %i3, align 4, !llvm.access.group !29
  %15 = load i32, ptr %i3, align 4, !llvm.access.group !29
  %conv = sext i32 %15 to i64
  call void @use(i64 noundef %conv) #11, !llvm.access.group !29
  br label %omp.body.continue

omp.body.continue:                                ; preds = %omp.inner.for.body
  br label %omp.inner.for.inc

omp.inner.for.inc:                                ; preds = %omp.body.continue
  %16 = load i32, ptr %.omp.iv, align 4, !llvm.access.group !29
  %add7 = add nsw i32 %16, 1
  store i32 %add7, ptr %.omp.iv, align 4, !llvm.access.group !29
  br label %omp.inner.for.cond, !llvm.loop !30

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
  call void @__kmpc_distribute_static_fini(ptr @54, i32 %0)
  br label %omp.precond.end

omp.precond.end:                                  ; preds = %omp.dispatch.end, %entry
  ret void
}

declare void @__kmpc_distribute_static_init_4(ptr, i32, i32, ptr, ptr, ptr, ptr, i32, i32) #2


!omp_offload.info = !{!0, !1}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7, !8}
!llvm.ident = !{!9}

!0 = !{i32 0, i32 65024, i32 5309297, !"generic", i32 34, i32 0, i32 1}
!1 = !{i32 0, i32 65024, i32 5309297, !"spmd", i32 28, i32 0, i32 0}
!2 = !{i32 7, !"Dwarf Version", i32 2}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 4, !"nvvm-reflect-ftz", i32 0}
!5 = !{i32 7, !"openmp", i32 51}
!6 = !{i32 7, !"openmp-device", i32 51}
!7 = !{i32 8, !"PIC Level", i32 2}
!8 = !{i32 7, !"frame-pointer", i32 2}
!9 = !{!"Debian clang version 23.1.4 (2)"}
!10 = !{}
!11 = !{i64 8}
!12 = !{i64 4}
!13 = distinct !{}
!14 = distinct !{!14, !15}
!15 = !{!"llvm.loop.parallel_accesses", !13}
!16 = distinct !{}
!17 = distinct !{!17, !18}
!18 = !{!"llvm.loop.parallel_accesses", !16}
!19 = distinct !{}
!20 = distinct !{!20, !21}
!21 = !{!"llvm.loop.parallel_accesses", !19}
!22 = distinct !{}
!23 = distinct !{!23, !24}
!24 = !{!"llvm.loop.parallel_accesses", !22}
!25 = distinct !{}
!26 = distinct !{!26, !27, !28}
!27 = !{!"llvm.loop.parallel_accesses", !25}
!28 = !{!"llvm.loop.vectorize.enable", i1 true}
!29 = distinct !{}
!30 = distinct !{!30, !31}
!31 = !{!"llvm.loop.parallel_accesses", !29}

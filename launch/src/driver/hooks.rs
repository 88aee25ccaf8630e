//! The functions that libomptarget calls in place of the driver's. They have the driver's types and rules.

use alloc::boxed::Box;
use core::ffi::{c_char, c_int, c_uint};
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicBool, AtomicUsize};

use devicertl_abi::parameter_uses::Use;

use super::fault::{self, explain};
use super::gpu::{self, Gpu};
use super::kernel::{Kernel, Module};
use super::queues;
use super::staging::{Direction, Transfer};
use super::stream::{self, Mark, Stream};
use crate::cuda::{self, Address, Context, Function, Launch, Parameters, Result, get};
use crate::profile;
use crate::settings::{WaitPolicy, settings};
use crate::system::{Mutex, now, string};

/// Whether the speed-ups are on. It is set before any hook runs.
pub static IS_FAST: AtomicBool = AtomicBool::new(false);
/// Whether libomptarget is starting or stopping its devices, which is no reason to open one.
pub static KEEPS_CLOSED: AtomicBool = AtomicBool::new(false);

macro_rules! list {
    ($($name:ident),* $(,)?) => { &[$((stringify!($name), $name as *const ())),*] };
}

/// The hooks that size the stack, explain faults and feed the profile.
pub const WATCHING: &[(&str, *const ())] = list![
    cuCtxSetCurrent,
    cuModuleLoadDataEx,
    cuModuleGetFunction,
    cuLaunchKernel,
    cuLaunchKernelEx,
    cuMemcpyHtoDAsync_v2,
    cuMemcpyDtoHAsync_v2,
    cuStreamSynchronize,
    cuStreamQuery,
];

/// The further hooks of the speed-ups.
pub const SPEEDING: &[(&str, *const ())] = list![
    cuDevicePrimaryCtxSetFlags_v2,
    cuDevicePrimaryCtxRetain,
    cuDevicePrimaryCtxRelease_v2,
    cuCtxGetLimit,
    cuCtxSetLimit,
    cuStreamCreate,
    cuStreamDestroy_v2,
    cuLaunchHostFunc,
    cuMemAlloc_v2,
    cuMemFree_v2,
    cuMemAllocManaged,
    cuEventCreate,
    cuEventDestroy,
    cuEventRecord,
    cuEventQuery,
    cuEventSynchronize,
    cuStreamWaitEvent,
];

/// Waits sleep on an event instead, so the program's own CUDA code waits as it would without OpenMP.
extern "C" fn cuDevicePrimaryCtxSetFlags_v2(ordinal: c_int, flags: c_uint) -> Result {
    match settings().wait_policy {
        WaitPolicy::Passive => cuda::cuDevicePrimaryCtxSetFlags_v2(ordinal, flags),
        _ => Ok(()),
    }
}

/// The context's variable is in libomptarget's record of the device, which lives until the exit.
extern "C" fn cuDevicePrimaryCtxRetain(context: &'static AtomicUsize, ordinal: c_int) -> Result {
    let has_choice = settings().rank.is_some() || get(cuda::cuDeviceGetCount)? > 1;
    if has_choice && KEEPS_CLOSED.load(Relaxed) {
        Gpu::add(ordinal).device.promise_context(context);
        return Ok(());
    }
    // A lone process will use its only GPU, and should not find the opening inside its timers.
    let opened = get(|opened| cuda::cuDevicePrimaryCtxRetain(opened, ordinal))?;
    Gpu::add(ordinal).device.adopt(opened);
    context.store(opened.0, Relaxed);
    Ok(())
}

extern "C" fn cuDevicePrimaryCtxRelease_v2(ordinal: c_int) -> Result {
    match gpu::find(|device| device.ordinal == ordinal) {
        Some(gpu) if !gpu.device.is_open() => Ok(()),
        _ => cuda::cuDevicePrimaryCtxRelease_v2(ordinal),
    }
}

extern "C" fn cuCtxSetCurrent(context: Context) -> Result {
    static FIRST_THREAD: AtomicUsize = AtomicUsize::new(0);
    // SAFETY: it has no precondition.
    let thread = unsafe { libc::pthread_self() } as usize;
    match FIRST_THREAD.load(Relaxed) {
        0 => FIRST_THREAD.store(thread, Relaxed),
        first if first == thread => {}
        _ => {
            stream::expect_concurrency();
            fault::note_overlap();
        }
    }
    let known = gpu::current().filter(|gpu| gpu.device.has_context(context));
    let Some(gpu) = known.or_else(|| gpu::find(|device| device.has_context(context))) else {
        cuda::cuCtxSetCurrent(context)?;
        let gpu = Gpu::add(get(cuda::cuCtxGetDevice)?);
        gpu.device.adopt(context);
        return gpu.make_current();
    };
    if !KEEPS_CLOSED.load(Relaxed) {
        gpu.open()?;
    }
    gpu.make_current()
}

fn closed_gpu() -> Option<&'static Gpu> {
    gpu::current().filter(|gpu| !gpu.device.is_open())
}

/// libomptarget reads the limits when it starts a device, and makes no use of them.
extern "C" fn cuCtxGetLimit(value: &mut usize, limit: c_int) -> Result {
    *value = 0;
    closed_gpu().map_or_else(|| cuda::cuCtxGetLimit(value, limit), |_| Ok(()))
}

extern "C" fn cuCtxSetLimit(limit: c_int, value: usize) -> Result {
    let Some(gpu) = closed_gpu() else {
        return cuda::cuCtxSetLimit(limit, value);
    };
    gpu.device.promise_limit(limit, value);
    Ok(())
}

/// The stream's variable is in libomptarget's pool of streams, which never moves its elements.
extern "C" fn cuStreamCreate(stream: &'static AtomicUsize, flags: c_uint) -> Result {
    if let Some(gpu) = closed_gpu() {
        gpu.device.promise_stream(stream, flags);
        return Ok(());
    }
    let handle = get(|handle| cuda::cuStreamCreate(handle, flags))?;
    gpu::current().inspect(|gpu| gpu.note_stream(handle));
    stream.store(handle.0, Relaxed);
    Ok(())
}

extern "C" fn cuStreamDestroy_v2(stream: cuda::Stream) -> Result {
    if gpu::find(|device| device.placeholder() == stream.0).is_some() {
        return Ok(());
    }
    gpu::forget_stream(stream);
    cuda::cuStreamDestroy_v2(stream)
}

/// Calls `need_memory`, for which the current GPU's pool makes room.
fn with_room(mut need_memory: impl FnMut() -> Result) -> Result {
    match gpu::current() {
        Some(gpu) => gpu.with_room(need_memory),
        None => need_memory(),
    }
}

unsafe extern "C" fn cuModuleLoadDataEx(
    module: &mut cuda::Module,
    image: *const u8,
    count: c_uint,
    options: usize,
    values: usize,
) -> Result {
    // Every stream relies on what is now written to the image.
    queues::stop_queueing()?;
    // SAFETY: libomptarget keeps the driver's rules.
    unsafe {
        with_room(|| cuda::cuModuleLoadDataEx(module, image, count, options, values))?;
        gpu::current().inspect(|gpu| Module::add(*module, gpu, image));
    }
    Ok(())
}

unsafe extern "C" fn cuModuleGetFunction(
    function: &mut Function,
    module: cuda::Module,
    name: *const c_char,
) -> Result {
    // SAFETY: the name is a C string.
    unsafe {
        cuda::cuModuleGetFunction(function, module, name)?;
        Kernel::add(*function, module, string(name));
    }
    Ok(())
}

/// LLVM 22 launches with this.
unsafe extern "C" fn cuLaunchKernel(
    function: Function,
    teams_x: u32,
    teams_y: u32,
    teams_z: u32,
    threads_x: u32,
    threads_y: u32,
    threads_z: u32,
    shared_bytes: u32,
    handle: cuda::Stream,
    separate: *const *mut usize,
    extras: *const usize,
) -> Result {
    let (teams, threads) = (
        [teams_x, teams_y, teams_z],
        [threads_x, threads_y, threads_z],
    );
    let start = |launch: &Launch| {
        let ([x, y, z], [tx, ty, tz], stream) = (launch.teams, launch.threads, launch.stream);
        // SAFETY: libomptarget keeps the driver's rules.
        unsafe {
            cuda::cuLaunchKernel(
                function,
                x,
                y,
                z,
                tx,
                ty,
                tz,
                shared_bytes,
                stream,
                separate,
                extras,
            )
        }
    };
    let asked = Launch::new(teams, threads, shared_bytes, handle);
    // SAFETY: as above.
    unsafe { launch(function, asked, Parameters { separate, extras }, start) }
}

/// LLVM 23 launches with this.
unsafe extern "C" fn cuLaunchKernelEx(
    asked: &Launch,
    function: Function,
    separate: *const *mut usize,
    extras: *const usize,
) -> Result {
    // SAFETY: libomptarget keeps the driver's rules.
    unsafe {
        let start = |launch: &Launch| cuda::cuLaunchKernelEx(launch, function, separate, extras);
        launch(function, *asked, Parameters { separate, extras }, start)
    }
}

/// Calls `start` with the stream and the shape that we choose.
///
/// # Safety
/// libomptarget has made the `parameters` for this launch.
unsafe fn launch(
    function: Function,
    mut launch: Launch,
    parameters: Parameters,
    start: impl Fn(&Launch) -> Result,
) -> Result {
    let stream = gpu::stream_for(launch.stream).map(|(stream, _)| stream);
    launch.stream = stream.map_or(launch.stream, |stream| stream.handle);
    let mut run = || {
        let Some(kernel) = Kernel::find(function) else {
            stream.map(Stream::flush).transpose()?;
            return start(&launch);
        };
        let gpu = kernel.module.gpu;
        gpu.make_current()?;
        // SAFETY: the construct has not returned.
        let arrays = (kernel.construct()).map_or(&[][..], |it| unsafe { &*it.dummy_arrays });
        let mut descriptors = (!arrays.is_empty()).then(|| gpu.dummy_descriptors.lock());
        if let Some(stream) = stream {
            kernel.learn_uses();
            let restored = kernel.uses().iter().position(|&it| it == Use::RESTORED);
            // SAFETY: as the caller promises.
            if let Some(environment) = restored.and_then(|at| unsafe { parameters.get(at) })
                && let Some(release) = kernel.construct().and_then(|it| it.release())
            {
                stream.reuse_environment(environment, release);
            }
            if let Some(descriptors) = &mut descriptors {
                // SAFETY: as above. Memory is asked for before any parameter changes.
                gpu.with_room(|| unsafe { descriptors.pass(stream, arrays, parameters) })?;
            }
            stream.prepare_launch()?;
        }
        kernel.prepare(launch.stream)?;
        fault::note_launch(kernel);
        if let Some(shape) = kernel.shape() {
            launch.teams = [shape.teams as u32, 1, 1];
            launch.threads = [shape.threads as u32, 1, 1];
        }
        let start = || gpu.with_room(|| start(&launch));
        profile::launch(gpu.device.ordinal, function, &launch, start)
    };
    run().inspect_err(explain)
}

unsafe extern "C" fn cuLaunchHostFunc(
    handle: cuda::Stream,
    function: usize,
    data: usize,
) -> Result {
    let stream = gpu::stream_for(handle).map(|(stream, _)| stream);
    stream.map(Stream::flush).transpose()?;
    // SAFETY: libomptarget keeps the driver's rules.
    unsafe { cuda::cuLaunchHostFunc(stream.map_or(handle, |it| it.handle), function, data) }
}

extern "C" fn cuMemAlloc_v2(address: &mut Address, bytes: usize) -> Result {
    let Some(gpu) = gpu::current() else {
        return cuda::cuMemAlloc_v2(address, bytes);
    };
    *address = gpu.allocate(bytes).inspect_err(explain)?;
    Ok(())
}

extern "C" fn cuMemAllocManaged(address: &mut Address, bytes: usize, flags: c_uint) -> Result {
    with_room(|| cuda::cuMemAllocManaged(address, bytes, flags))
}

extern "C" fn cuMemFree_v2(address: Address) -> Result {
    let freed = gpu::current().map_or_else(|| cuda::cuMemFree_v2(address), |gpu| gpu.free(address));
    freed.inspect_err(explain)
}

/// # Safety
/// As for the driver's asynchronous copy.
unsafe fn copy(transfer: Transfer, handle: cuda::Stream) -> Result {
    let Transfer {
        direction,
        host,
        device,
        bytes,
    } = transfer;
    let start = profile::is_on().then(now);
    // SAFETY: as the caller promises.
    let result = unsafe {
        match (gpu::stream_for(handle), direction) {
            (Some((stream, gpu)), _) => gpu.copy(stream, transfer),
            (None, Direction::ToDevice) => {
                cuda::cuMemcpyHtoDAsync_v2(device, host as _, bytes, handle)
            }
            (None, Direction::ToHost) => {
                cuda::cuMemcpyDtoHAsync_v2(host as _, device, bytes, handle)
            }
        }
    };
    if let Some(start) = start {
        profile::copy(direction == Direction::ToDevice, host, bytes, start);
    }
    result.inspect_err(explain)
}

unsafe extern "C" fn cuMemcpyHtoDAsync_v2(
    device: Address,
    host: usize,
    bytes: usize,
    stream: cuda::Stream,
) -> Result {
    let direction = Direction::ToDevice;
    // SAFETY: libomptarget keeps the driver's rules.
    unsafe {
        copy(
            Transfer {
                direction,
                host,
                device,
                bytes,
            },
            stream,
        )
    }
}

unsafe extern "C" fn cuMemcpyDtoHAsync_v2(
    host: usize,
    device: Address,
    bytes: usize,
    stream: cuda::Stream,
) -> Result {
    let direction = Direction::ToHost;
    // SAFETY: libomptarget keeps the driver's rules.
    unsafe {
        copy(
            Transfer {
                direction,
                host,
                device,
                bytes,
            },
            stream,
        )
    }
}

extern "C" fn cuStreamSynchronize(handle: cuda::Stream) -> Result {
    let result = match gpu::stream_for(handle) {
        None => cuda::cuStreamSynchronize(handle),
        // The region's ticket stands for the wait, unless the host needs its results now.
        Some((queue, _)) if queue.handle != handle && !queue.has_reads() => queue.flush().map(drop),
        Some((stream, _)) => stream.finish(),
    };
    result.inspect_err(explain)
}

extern "C" fn cuStreamQuery(handle: cuda::Stream) -> Result {
    fault::note_overlap();
    let result = match gpu::stream_for(handle).map(|(stream, _)| stream.poll()) {
        None => cuda::cuStreamQuery(handle),
        Some(Ok(false)) => Err(cuda::Error::NOT_READY),
        Some(other) => other.map(drop),
    };
    result.inspect_err(explain)
}

/// libomptarget records an event after each copy, and waits for it at each later use of the data.
/// Nearly always the copy is known to be over by then, so the driver need not hear of either.
type Event = Mutex<Option<(&'static Stream, Mark)>>;

extern "C" fn cuEventCreate(event: &mut *mut Event, _: c_uint) -> Result {
    *event = Box::into_raw(Box::default());
    Ok(())
}

extern "C" fn cuEventDestroy(_: Box<Event>) -> Result {
    Ok(())
}

extern "C" fn cuEventRecord(event: &Event, handle: cuda::Stream) -> Result {
    let (stream, _) = gpu::stream_for(handle).ok_or(cuda::Error::INVALID_VALUE)?;
    *event.lock() = Some((stream, stream.shared_mark()));
    Ok(())
}

fn unfinished(event: &Event) -> Option<(&'static Stream, Mark)> {
    event
        .lock()
        .filter(|(stream, mark)| !stream.has_finished(*mark))
}

extern "C" fn cuStreamWaitEvent(handle: cuda::Stream, event: &Event, _: c_uint) -> Result {
    let Some((other, mark)) = unfinished(event) else {
        return Ok(());
    };
    let (stream, _) = gpu::stream_for(handle).ok_or(cuda::Error::INVALID_VALUE)?;
    stream.follow(other, mark).inspect_err(explain)
}

extern "C" fn cuEventQuery(event: &Event) -> Result {
    let is_ready = unfinished(event).map_or(Ok(true), |(stream, _)| stream.poll())?;
    is_ready.then_some(()).ok_or(cuda::Error::NOT_READY)
}

extern "C" fn cuEventSynchronize(event: &Event) -> Result {
    unfinished(event).map_or(Ok(()), |(stream, _)| stream.finish())
}

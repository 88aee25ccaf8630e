//! A stand-in for the CUDA driver that puts the virtual GPU under libomptarget.
//!
//! libomptarget's CUDA plugin finds this `libcuda.so` already loaded, and so maps data, picks launch
//! shapes and serves remote calls exactly as it does for a real GPU. Only what that plugin calls is
//! here. All work is done before a call returns, so streams and events are always complete.

#![allow(non_snake_case)]

mod device;
mod export;
mod hooks;
mod kernels;
mod mappings;
mod memory;
mod program;
mod status;
mod streams;

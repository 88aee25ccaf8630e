//! Temporaries that grow: array constructors, and the values that `where` and `forall` save.

use super::File;
use super::array::Array;
use super::derived::{self, Action};
use super::descriptor::Descriptor;
use super::transfer::copy_values;
use crate::list::List;
use crate::{bytes, runtime};

/// An array constructor under way, in 80 bytes that the compiler supplies.
pub struct Constructor {
    /// It comes with its final extent, or with 0 if that is not known.
    result: Descriptor,
    used: usize,
    capacity: usize,
    takes_length: bool,
}

impl Constructor {
    #[inline(never)]
    fn push(&mut self, values: &Array) {
        let (result, mut of) = (self.result, self.result.element_type());
        let (mut block, needed) = (result.base(), self.used + values.count());
        if self.takes_length && block.is_null() && of.is_character() {
            of.bytes = values.element_type().bytes;
        }
        let extent = result.extent(0).max(needed);
        // SAFETY: the block has room for `capacity` elements, and the result owns one that must grow.
        unsafe {
            if block.is_null() || extent > self.capacity {
                self.capacity = extent.max(2 * self.capacity);
                block = bytes::allocate(self.capacity * of.bytes);
                bytes::copy(block, result.base(), self.used * of.bytes);
                runtime::free(result.base());
            }
            result.set_type(of);
            result.set_shape(|_| (1, extent as i64));
            result.set_base(block);
            let room = Array::contiguous(block.add(self.used * of.bytes), values.count(), of);
            copy_values(&room, values);
        }
        self.used = needed;
    }
}

/// Copies of descriptors, each in a block of its own.
pub struct Stack(List<Descriptor>);

impl Stack {
    fn create() -> *mut Self {
        let stack = bytes::allocate(size_of::<Self>()).cast::<Self>();
        // SAFETY: the block is new, and large enough.
        unsafe { stack.write(Self(List::new())) };
        stack
    }

    fn push(&mut self, original: Descriptor) -> Descriptor {
        let block = bytes::allocate(original.size());
        // SAFETY: the block is new, and gets the whole descriptor.
        let copy = unsafe {
            bytes::copy(block, original.address(), original.size());
            Descriptor::at(block)
        };
        self.0.push(copy);
        copy
    }

    /// # Safety
    /// `room` can hold the descriptor.
    unsafe fn read(&self, index: usize, room: *mut u8) {
        // SAFETY: the caller vouches for the room.
        unsafe { bytes::copy(room, self.0[index].address(), self.0[index].size()) };
    }
}

export! {
    fn _FortranAInitArrayConstructorVector(room: *mut Constructor, result: Descriptor, takes_length: bool, _: File, _: i32) {
        let capacity = if result.is_allocated() { result.count() } else { 0 };
        room.write(Constructor { result, used: 0, capacity, takes_length });
    }
    fn _FortranAPushArrayConstructorValue(constructor: &mut Constructor, values: Descriptor) {
        constructor.push(&Array::of(values))
    }
    fn _FortranAPushArrayConstructorSimpleScalar(constructor: &mut Constructor, value: *mut u8) {
        constructor.push(&Array::contiguous(value, 1, constructor.result.element_type()))
    }

    fn _FortranACreateDescriptorStack(_: File, _: i32) -> *mut Stack { Stack::create() }
    fn _FortranAPushDescriptor(stack: &mut Stack, descriptor: Descriptor) { stack.push(descriptor); }
    fn _FortranADescriptorAt(stack: &Stack, index: usize, room: *mut u8) { stack.read(index, room) }
    fn _FortranADestroyDescriptorStack(stack: *mut Stack) {
        stack.read().0.iter().for_each(|descriptor| runtime::free(descriptor.address()));
        runtime::free(stack.cast());
    }

    fn _FortranACreateValueStack(_: File, _: i32) -> *mut Stack { Stack::create() }
    fn _FortranAPushValue(stack: &mut Stack, value: Descriptor) {
        let copy = stack.push(value);
        copy.allocate();
        copy_values(&Array::of(copy), &Array::of(value));
    }
    fn _FortranAValueAt(stack: &Stack, index: usize, room: *mut u8) { stack.read(index, room) }
    fn _FortranADestroyValueStack(stack: *mut Stack) {
        (*stack).0.iter().for_each(|&value| derived::deallocate(value, Action::Destroy));
        _FortranADestroyDescriptorStack(stack);
    }
}

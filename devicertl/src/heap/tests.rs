//! The heap against a list of the blocks that are live.

use proptest::prelude::*;

use super::{Heap, PAGE_BYTES};

const BYTES: usize = 2 << 20;

fn with_heap(test: impl FnOnce(&(dyn Fn() -> Heap + Sync))) {
    let mut memory = vec![0u8; BYTES];
    let address = memory.as_mut_ptr().expose_provenance();
    // SAFETY: the memory is zeroed, and outlives the test.
    test(&|| unsafe { Heap::over(std::ptr::with_exposed_provenance_mut(address), BYTES) });
}

/// Each block is filled with a byte of its own, so an overlap shows when it is freed.
fn churn(heap: Heap, requests: &[(usize, bool)], tag: u8) {
    let free = |(block, bytes, fill): (*mut u8, usize, u8)| {
        // SAFETY: the block is live, and was filled.
        unsafe {
            assert!(
                std::slice::from_raw_parts(block, bytes)
                    .iter()
                    .all(|&byte| byte == fill)
            );
            heap.free(block);
        }
    };
    let mut live = Vec::new();
    for (turn, &(bytes, frees)) in requests.iter().enumerate() {
        if let Some(block) = heap.allocate(bytes) {
            let (block, fill) = (block.as_ptr(), (turn as u8) << 2 | tag);
            assert!(heap.contains(block) && heap.contains(block.wrapping_add(bytes - 1)));
            assert_eq!(block.addr() % bytes.next_power_of_two().min(PAGE_BYTES), 0);
            assert_eq!(heap.named::<u8>(heap.name(block)), block);
            let inside = block.wrapping_add((bytes - 1) & !31);
            // SAFETY: the block is live, and that large.
            unsafe {
                heap.mark_inside(block, inside);
                assert_eq!(heap.block_at(inside).cast(), block);
                assert!(heap.block_at(inside).len() >= bytes);
                for address in [block, inside] {
                    let found = Heap::behind_signpost(address).unwrap();
                    assert_eq!(
                        (found.page_address(0), found.groups),
                        (heap.page_address(0), heap.groups)
                    );
                }
                block.write_bytes(fill, bytes);
            }
            live.push((block, bytes, fill));
        }
        if frees && !live.is_empty() {
            free(live.swap_remove(bytes % live.len()));
        }
    }
    live.into_iter().for_each(free);
}

fn requests() -> impl Strategy<Value = Vec<(usize, bool)>> {
    let bytes = prop_oneof![6 => 1..600usize, 3 => 600..9000usize, 1 => 60_000..200_000usize];
    prop::collection::vec((bytes, any::<bool>()), 1..200)
}

proptest! {
    #![proptest_config(crate::seeded(24))]
    #[test]
    fn blocks_never_overlap_and_all_memory_comes_back(scripts in [requests(), requests(), requests()]) {
        with_heap(|heap| {
            std::thread::scope(|scope| {
                for (tag, script) in (0..).zip(&scripts) {
                    scope.spawn(move || churn(heap(), script, tag));
                }
            });
            assert!(heap().allocate(heap().bytes()).is_none());
            assert!(heap().allocate(heap().bytes() - PAGE_BYTES).is_some());
            assert!(heap().allocate(1).is_none());
        });
    }
}

#[test]
fn a_full_heap_finds_its_last_free_slot() {
    with_heap(|heap| {
        let heap = heap();
        let blocks: Vec<_> = std::iter::from_fn(|| heap.allocate(256)).collect();
        assert_eq!(blocks.len(), heap.bytes() / 256 / 64 * 63);
        // SAFETY: it is live.
        unsafe { heap.free(blocks[777].as_ptr()) };
        assert_eq!(heap.allocate(256), Some(blocks[777]));
        assert_eq!(heap.allocate(usize::MAX), None);
    });
}

/// A search does not read the groups that earlier ones found full, unless they have been emptied.
#[test]
fn a_search_resumes_where_the_last_ended() {
    for (bytes, count) in [(1500, 600), (100_000, 12)] {
        with_heap(|heap| {
            let heap = heap();
            let take = || heap.allocate(bytes).unwrap().as_ptr();
            // SAFETY: each block is live, and is freed once.
            let free = |&block: &*mut u8| unsafe { heap.free(block) };
            let mut blocks: Vec<_> = std::iter::repeat_with(take).take(count).collect();
            let start = blocks.clone();
            let hole = blocks.remove(count / 4);
            free(&hole);
            blocks.push(take());
            assert_ne!(blocks.last(), Some(&hole));
            blocks.iter().for_each(free);
            assert!(std::iter::repeat_with(take).take(count).eq(start));
        });
    }
}

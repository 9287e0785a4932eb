//! Memory for packed weights. Faulting it in by small pages would take longer than the packing.

use rten_tensor::storage::Alloc;

/// The global allocator, with a request for huge pages. A refusal costs only time.
pub(super) struct HugePages;

impl Alloc for HugePages {
    fn alloc<T>(&self, capacity: usize) -> Vec<T> {
        #[allow(unused_mut, reason = "only Linux takes the advice")]
        let mut buffer = Vec::with_capacity(capacity);
        #[cfg(target_os = "linux")]
        advise(buffer.spare_capacity_mut());
        buffer
    }

    fn dealloc<T>(&self, _buffer: Vec<T>) {}
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn advise<T>(memory: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;

    let (start, length) = (memory.as_mut_ptr().cast::<u8>(), size_of_val(memory));
    let skipped = start.align_offset(HUGE_PAGE);
    let whole_pages = length.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if whole_pages > 0 {
        // SAFETY: The range lies within `memory`, and this advice changes neither contents nor access.
        unsafe { libc::madvise(start.add(skipped).cast(), whole_pages, libc::MADV_HUGEPAGE) };
    }
}

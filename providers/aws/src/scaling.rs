//! The size of a group of nodes, which belongs to an autoscaler unless `desiredSize` is set.

use windlass_crds::aws::common::Scaling;

pub fn initial(want: &Scaling) -> i32 {
    within(want, want.desired_size.or(want.initial_size).unwrap_or(want.min_size))
}

/// The size to send with new bounds. None is sent if the present one may stay, since it may already be out of date.
pub fn forced(want: &Scaling, have: &Scaling) -> Option<i32> {
    want.desired_size
        .or(have.desired_size.map(|size| within(want, size)).filter(|size| Some(*size) != have.desired_size))
}

fn within(bounds: &Scaling, size: i32) -> i32 {
    size.min(bounds.max_size).max(bounds.min_size)
}

/// Whether there will be fewer nodes than there are.
pub fn shrinks(want: &Scaling, have: &Scaling) -> bool {
    forced(want, have).zip(have.desired_size).is_some_and(|(new, old)| new < old)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_size_is_sent_only_if_declared_or_outside_the_new_bounds() {
        let scaling =
            |min_size, max_size, desired_size| Scaling { min_size, max_size, desired_size, initial_size: None };
        let have = scaling(1, 9, Some(5));
        assert_eq!(forced(&scaling(2, 8, None), &have), None);
        assert_eq!(forced(&scaling(6, 8, None), &have), Some(6));
        assert_eq!(forced(&scaling(1, 3, None), &have), Some(3));
        assert_eq!(forced(&scaling(1, 9, Some(2)), &have), Some(2));
    }
}

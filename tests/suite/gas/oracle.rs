//! The classic rule as it is written: a scatter, in double precision.

/// `edges` are `wrap`, `walls` or `open`, for x and for y. Cells are density, vx and vy.
pub fn step(cells: &[[f32; 3]], size: [usize; 2], edges: [&str; 2], dt: f64) -> Vec<[f64; 3]> {
    let mut sums = vec![[0.0; 3]; cells.len()];
    for (index, cell) in cells.iter().enumerate() {
        let [density, vx, vy] = cell.map(f64::from);
        let x = (index % size[0]) as f64 + (vx * dt).clamp(-8.0, 8.0);
        let y = (index / size[0]) as f64 + (vy * dt).clamp(-8.0, 8.0);
        for (column, x_share) in shares(x) {
            for (row, y_share) in shares(y) {
                let landing = land(column, size[0], edges[0]).zip(land(row, size[1], edges[1]));
                if let Some(((column, x_sign), (row, y_sign))) = landing {
                    let mass = density * x_share * y_share;
                    let sum = &mut sums[row * size[0] + column];
                    *sum = [sum[0] + mass, sum[1] + mass * vx * x_sign, sum[2] + mass * vy * y_sign];
                }
            }
        }
    }
    sums
}

fn shares(position: f64) -> [(i64, f64); 2] {
    let past = position - position.floor();
    [(position.floor() as i64, 1.0 - past), (position.floor() as i64 + 1, past)]
}

/// Where gas bound for `position` ends up, and whether it has turned round.
fn land(mut position: i64, length: usize, edge: &str) -> Option<(usize, f64)> {
    let (length, mut sign) = (length as i64, 1.0);
    while !(0..length).contains(&position) {
        match edge {
            "wrap" => position = position.rem_euclid(length),
            "walls" => {
                (position, sign) =
                    (if position < 0 { -1 - position } else { 2 * length - 1 - position }, -sign)
            }
            _ => return None,
        }
    }
    Some((position as usize, sign))
}

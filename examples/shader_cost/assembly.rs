//! Reads the loops and branches back out of the compiler's assembly, so that each can be weighed.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Context, Result, bail};

/// A stretch of code, with the loops and branches that lie directly in it.
#[derive(Default)]
pub struct Block {
    /// Those outside its loops and branches. Scalar instructions and waits count like any other.
    pub instructions: u64,
    pub image_loads: u64,
    pub loops: Vec<Loop>,
    pub branches: Vec<Branch>,
}

pub struct Loop {
    /// The instructions up to the last exit, which run once more than the rest.
    pub test: u64,
    pub body: Block,
}

#[derive(Default)]
pub struct Branch {
    pub then: Block,
    pub otherwise: Block,
}

impl Block {
    pub fn parse(assembly: &str) -> Result<Self> {
        let program = Program::parse(assembly)?;
        Ok(program.block(0..program.0.len()).0)
    }

    pub fn has_loops(&self) -> bool {
        !self.loops.is_empty() || self.branches.iter().any(Branch::has_loops)
    }

    /// Its instructions outside all that loops. Each other branch counts as its longer side.
    pub fn straight(&self) -> u64 {
        let plain = self.branches.iter().filter(|branch| !branch.has_loops());
        self.instructions + plain.map(Branch::longer_side).sum::<u64>()
    }

    /// The branches that hold loops, of which there must be `N`.
    pub fn looping_branches<const N: usize>(&self) -> Result<[&Branch; N]> {
        let branches: Vec<_> = self.branches.iter().filter(|branch| branch.has_loops()).collect();
        let count = branches.len();
        branches
            .try_into()
            .ok()
            .with_context(|| format!("expected {N} branches with loops, and found {count}"))
    }

    pub fn only_loop(&self) -> Result<&Loop> {
        self.looping_branches::<0>()?;
        match &self.loops[..] {
            [only] => Ok(only),
            loops => bail!("expected one loop, and found {}", loops.len()),
        }
    }

    /// The innermost of `depth` nested loops, of which there must be no more.
    pub fn innermost(&self, depth: usize) -> Result<&Self> {
        match depth {
            0 if self.has_loops() => bail!("found a loop where none was expected"),
            0 => Ok(self),
            _ => self.only_loop()?.body.innermost(depth - 1),
        }
    }

    /// The instructions run when its nested loops make these numbers of `trips`, the outermost first,
    /// and the innermost body leaves out `skipped` instructions.
    pub fn run(&self, trips: &[u64], skipped: u64) -> Result<u64> {
        let Some((outer_trips, inner_trips)) = trips.split_first() else {
            return Ok(self.innermost(0)?.straight() - skipped);
        };
        let outer = self.only_loop()?;
        Ok(self.straight() + outer.test + outer_trips * outer.body.run(inner_trips, skipped)?)
    }
}

impl Branch {
    pub fn longer_side(&self) -> u64 {
        self.then.straight().max(self.otherwise.straight())
    }

    fn has_loops(&self) -> bool {
        self.then.has_loops() || self.otherwise.has_loops()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Instruction {
    /// With the index of the instruction that it goes to.
    Jump(usize),
    ConditionalJump(usize),
    ImageLoad,
    Other,
}

struct Program(Vec<Instruction>);

impl Program {
    fn parse(assembly: &str) -> Result<Self> {
        let mut labels = HashMap::new();
        let mut lines = Vec::new();
        for line in assembly.lines() {
            if let Some(label) = line.strip_suffix(':').filter(|label| label.starts_with("BB")) {
                labels.insert(label, lines.len());
            } else if line.starts_with('\t') {
                lines.push(line);
            }
        }
        let mut instructions = Vec::new();
        for line in lines {
            let mut words = line.split_whitespace();
            let name = words.next().unwrap_or_default();
            let target = words.next().and_then(|label| labels.get(label).copied());
            let target = || target.with_context(|| format!("cannot follow `{}`", line.trim()));
            instructions.push(match name {
                "s_branch" => Instruction::Jump(target()?),
                "image_load" => Instruction::ImageLoad,
                _ if name.starts_with("s_cbranch") => Instruction::ConditionalJump(target()?),
                _ => Instruction::Other,
            });
        }
        Ok(Self(instructions))
    }

    /// The block that `range` holds, and how many of its own instructions come up to its last jump out.
    fn block(&self, range: Range<usize>) -> (Block, u64) {
        let mut block = Block::default();
        let mut up_to_last_exit = 0;
        // A loop's own jump back is the last instruction of its body, and starts no further loop.
        let is_loop_body = self.0[range.clone()].last() == Some(&Instruction::Jump(range.start));
        let mut next = range.start;
        while next < range.end {
            let mut later = next..range.end - usize::from(is_loop_body);
            if let Some(last) = later.rfind(|index| self.0[*index] == Instruction::Jump(next)) {
                let (body, test) = self.block(next..last + 1);
                block.loops.push(Loop { test, body });
                next = last + 1;
                continue;
            }
            block.instructions += 1;
            next += 1;
            match self.0[next - 1] {
                Instruction::ImageLoad => block.image_loads += 1,
                Instruction::ConditionalJump(target) if is_loop_body && target >= range.end => {
                    up_to_last_exit = block.instructions;
                }
                Instruction::ConditionalJump(target) if target >= next => {
                    let (branch, end) = self.branch(next..target.min(range.end), range.end);
                    block.branches.push(branch);
                    next = end;
                }
                _ => {}
            }
        }
        (block, up_to_last_exit)
    }

    /// The branch whose first side is `then`, and where it ends, which is no later than `limit`.
    fn branch(&self, then: Range<usize>, limit: usize) -> (Branch, usize) {
        let end = match self.0[then.clone()].last() {
            Some(Instruction::Jump(target)) if *target > then.end => limit.min(*target),
            _ => then.end,
        };
        let otherwise = self.block(then.end..end).0;
        (Branch { then: self.block(then).0, otherwise }, end)
    }
}

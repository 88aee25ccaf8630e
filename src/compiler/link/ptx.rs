//! What the link step must know of a program's PTX, which LLVM writes a statement to a line.

use std::collections::{HashMap, HashSet};

const REGISTERS_OF_A_TEAM: u32 = 1 << 16;
const MOST_REGISTERS: u32 = 255;
/// A multiprocessor has four schedulers, each with a quarter of the registers.
const THREADS_IN_A_ROUND: u32 = 4 * 32;
/// `ptxas` ignores a request for more resident threads than this.
const MOST_RESIDENT_THREADS: u32 = 2048;

#[derive(Default)]
struct Function {
    is_kernel: bool,
    bytes: usize,
    callees: HashSet<String>,
}

pub struct Ptx {
    functions: HashMap<String, Function>,
    pub has_undefined_variable: bool,
    pub calls_a_pointer: bool,
    /// The registers that a thread may have in the kernel with the strictest launch bounds.
    pub fewest_registers: u32,
}

impl Ptx {
    pub fn outline(text: &[u8]) -> Self {
        let mut ptx = Self {
            functions: HashMap::new(),
            has_undefined_variable: false,
            calls_a_pointer: false,
            fewest_registers: MOST_REGISTERS,
        };
        let (mut current, mut threads) = (String::new(), THREADS_IN_A_ROUND);
        for line in String::from_utf8_lossy(text).lines() {
            let code = line.split("//").next().unwrap_or_default();
            let is_in_word = |it: char| it.is_alphanumeric() || "_$.%".contains(it);
            let words: Vec<_> = (code.split(|it| !is_in_word(it)))
                .filter(|it| !it.is_empty())
                .collect();
            let numbers = || words.iter().filter_map(|it| it.parse::<u32>().ok());
            ptx.calls_a_pointer |= words.contains(&".callprototype");
            match words[..] {
                [".extern", ".global" | ".const", ..] => ptx.has_undefined_variable = true,
                [".maxntid", ..] => {
                    threads = numbers()
                        .product::<u32>()
                        .next_multiple_of(THREADS_IN_A_ROUND);
                    ptx.fit(threads);
                }
                [".minnctapersm", ..] => ptx.fit(threads.saturating_mul(numbers().product())),
                [.., name] if words.contains(&".entry") || words.contains(&".func") => {
                    current = name.into();
                    let function = ptx.functions.entry(name.into()).or_default();
                    function.is_kernel = words.contains(&".entry");
                }
                _ => ptx.note(&current, line, &words),
            }
        }
        ptx
    }

    fn fit(&mut self, resident_threads: u32) {
        if (1..=MOST_RESIDENT_THREADS).contains(&resident_threads) {
            let registers = REGISTERS_OF_A_TEAM / resident_threads / 8 * 8;
            self.fewest_registers = self.fewest_registers.min(registers);
        }
    }

    /// A function is declared before its first use. Only statements of a body are indented.
    fn note(&mut self, current: &str, line: &str, words: &[&str]) {
        let named = words.iter().filter(|&&it| self.functions.contains_key(it));
        let named: Vec<_> = named.map(|it| it.to_string()).collect();
        let Some(function) = self.functions.get_mut(current) else {
            return;
        };
        if words.iter().any(|it| it.starts_with("call")) {
            function.callees.extend(named);
        }
        if line.starts_with('\t') {
            function.bytes += line.len();
        }
    }

    /// For each kernel, the bytes of all the functions that it calls by name.
    pub fn called_bytes(&self) -> Vec<usize> {
        let kernels = self.functions.values().filter(|it| it.is_kernel);
        kernels.map(|it| self.reach(it) - it.bytes).collect()
    }

    fn reach(&self, kernel: &Function) -> usize {
        let (mut seen, mut waiting, mut bytes) = (HashSet::new(), vec![kernel], 0);
        while let Some(function) = waiting.pop() {
            bytes += function.bytes;
            let new = function.callees.iter().filter(|&it| seen.insert(it));
            waiting.extend(new.map(|it| &self.functions[it]));
        }
        bytes
    }
}

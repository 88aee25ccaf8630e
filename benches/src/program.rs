//! A running benchmark program, and its side of the conversation in measure/measure.c.

use std::env;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use crate::results::Samples;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Message {
    Case(String),
    Turn(Samples),
}

pub struct Program {
    child: Child,
    messages: Receiver<Message>,
    patience: Duration,
}

impl Program {
    pub fn start(executable: &Path, lib: &Path, patience: Duration) -> Result<Self> {
        let inherited = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
        let inherited = env::split_paths(&inherited).filter(|it| !it.as_os_str().is_empty());
        let folders = [lib.to_owned()].into_iter().chain(inherited);
        let mut child = Command::new(executable)
            .env("LD_LIBRARY_PATH", env::join_paths(folders)?)
            .env("OMP_TARGET_OFFLOAD", "mandatory")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot start {}", executable.display()))?;
        let output = BufReader::new(child.stdout.take().expect("it is piped"));
        let (sender, messages) = channel();
        thread::spawn(move || {
            for line in output.lines().map_while(Result::ok) {
                match serde_json::from_str(&line) {
                    Ok(message) => _ = sender.send(message),
                    Err(_) => eprintln!("{line}"),
                }
            }
        });
        Ok(Self {
            child,
            messages,
            patience,
        })
    }

    /// Waits until the program is ready for a case, and so off the GPU. `None` once it has ended.
    pub fn next_case(&mut self) -> Result<Option<String>> {
        match self.receive()? {
            Some(Message::Case(name)) => Ok(Some(name)),
            Some(Message::Turn(_)) => bail!("it sent samples out of turn"),
            None => Ok(None),
        }
    }

    pub fn take_turn(&mut self) -> Result<Samples> {
        self.send(b'y');
        match self.receive()? {
            Some(Message::Turn(samples)) => Ok(samples),
            _ => bail!("it sent no samples"),
        }
    }

    pub fn end_case(&mut self) {
        self.send(b'n');
    }

    fn send(&mut self, order: u8) {
        // If the program is dead, the next `receive` says how it died.
        _ = self
            .child
            .stdin
            .as_ref()
            .expect("it is piped")
            .write(&[order]);
    }

    fn receive(&mut self) -> Result<Option<Message>> {
        match self.messages.recv_timeout(self.patience) {
            Ok(message) => Ok(Some(message)),
            Err(RecvTimeoutError::Timeout) => bail!("no answer in {:?}", self.patience),
            Err(RecvTimeoutError::Disconnected) => {
                let status = self.child.wait()?;
                ensure!(status.success(), "it ended with {status}");
                Ok(None)
            }
        }
    }
}

impl Drop for Program {
    /// A hung kernel would stall every later measurement.
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

//! A user's shell, in a folder whose name has spaces and non-ASCII letters.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::Command;

use devicertl_toolchain::{Llvm, path_from_env};
use tempfile::TempDir;

/// What `examples/sum.c` prints when it is offloaded.
pub const SUM: &str = "1 + 2 + ... + 1000000 = 500000500000, computed on the device\n";

/// Every image that is linked with this runtime has this symbol.
const MARKER: &[u8] = b"__devicertl_version";

/// The folder starts with `project/`, the files of `sources/`, and `sum.c`. It is also the home and
/// holds the temporary files, so every path that the command handles is an awkward one.
pub struct Shell(TempDir);

/// How a script ended.
#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Shell {
    pub fn new() -> Self {
        let shell = Self(TempDir::with_prefix("my prójekt 計算 ").unwrap());
        for folder in ["bin", "tmp"] {
            fs::create_dir(shell.path(folder)).unwrap();
        }
        symlink(env!("CARGO_BIN_EXE_devicertl"), shell.path("bin/devicertl")).unwrap();
        shell.ok(r#"cp -R "$CHECKOUT"/{examples/sum.c,tests/command/{project,sources/*}} ."#);
        shell
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Runs a bash script, which stops at its first failure. `LLVM` is the compiler's installation.
    pub fn run(&self, script: &str) -> Outcome {
        // The home moves, but cargo must keep its downloads.
        let cargo_home =
            path_from_env("CARGO_HOME").or_else(|| Some(std::env::home_dir()?.join(".cargo")));
        let output = Command::new("timeout")
            .args(["--signal=KILL", "600", "bash", "-ec"])
            .arg(format!("PATH=$HOME/bin:$PATH\n{script}"))
            .current_dir(self.0.path())
            .env("HOME", self.0.path())
            .envs(cargo_home.map(|home| ("CARGO_HOME", home)))
            .env("TMPDIR", self.path("tmp"))
            .env("CHECKOUT", env!("CARGO_MANIFEST_DIR"))
            .env("LLVM", Llvm::find().unwrap().root())
            .env("LLVM_MAJOR", Llvm::find().unwrap().release().to_string())
            .env("OMP_TARGET_OFFLOAD", "mandatory")
            .env_remove("XDG_DATA_HOME")
            .env_remove("DEVICERTL_ARCH")
            .output()
            .unwrap();
        Outcome {
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        }
    }

    /// The standard output of a script that must succeed.
    #[track_caller]
    pub fn ok(&self, script: &str) -> String {
        let Outcome {
            code,
            stdout,
            stderr,
        } = self.run(script);
        assert_eq!(code, Some(0), "{script}\n{stdout}{stderr}");
        stdout
    }

    /// Requires a failure with a single message that has each of `words`, and no `a.out`.
    #[track_caller]
    pub fn refuses(&self, script: &str, words: &[&str]) {
        let Outcome { code, stderr, .. } = self.run(script);
        assert!(matches!(code, Some(1 | 2)), "{script}: {code:?}\n{stderr}");
        // clang adds a line of its own when the link step fails.
        let own = stderr.replace("error: linker command failed", "");
        assert_eq!(own.matches("error:").count(), 1, "{script}\n{stderr}");
        assert_mentions(&stderr, words);
        assert!(!self.path("a.out").exists(), "{script} left a program");
    }

    /// Makes `llvm/`, an installation that a test may change. Its parts are links, except the
    /// programs that find the rest from their own real path.
    pub fn copy_llvm(&self) {
        self.ok(r#"mkdir -p llvm/bin llvm/lib
            ln -s "$LLVM"/bin/* llvm/bin
            ln -s "$LLVM"/lib/{clang,*.so*,*.a} llvm/lib
            ln -s "$LLVM"/include llvm
            for tool in clang flang clang-linker-wrapper; do
                cp --remove-destination "$LLVM/bin/$tool" llvm/bin
            done"#);
    }

    #[track_caller]
    pub fn assert_has_launch_library(&self, file: &str) {
        assert_mentions(
            &self.ok(&format!("nm --defined-only {file}")),
            &["__wrap___tgt_target_kernel"],
        );
    }

    #[track_caller]
    pub fn assert_has_our_runtime(&self, file: &str) {
        let bytes = fs::read(self.path(file)).unwrap();
        let found = bytes.windows(MARKER.len()).any(|window| window == MARKER);
        assert!(found, "{file} was not linked with this runtime");
    }
}

#[track_caller]
pub fn assert_mentions(text: &str, words: &[&str]) {
    for word in words {
        assert!(text.contains(word), "`{word}` is not in:\n{text}");
    }
}

//! How much memory and time a computation may use.

use std::path::Path;
use std::time::{Duration, Instant};

/// The memory and time that a computation may use.
///
/// The default has no time limit, and allows 8 GB or three quarters of what the process may have,
/// whichever is less.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub(super) memory: u64,
    /// When the time is up, and how much was allowed.
    pub(super) deadline: Option<(Instant, Duration)>,
}

impl Default for Limits {
    fn default() -> Self {
        let memory = system_memory().map_or(u64::MAX, |bytes| bytes / 4 * 3).min(8 << 30);
        Self { memory, deadline: None }
    }
}

impl Limits {
    /// Allows `bytes` of memory.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: bytes, ..self }
    }

    /// Allows `time`, counted from now.
    #[must_use]
    pub fn with_timeout(self, time: Duration) -> Self {
        Self { deadline: Instant::now().checked_add(time).map(|end| (end, time)), ..self }
    }
}

/// The least of the machine's memory, the limits of the process's cgroups and `ulimit -v`.
fn system_memory() -> Option<u64> {
    static LEAST: std::sync::LazyLock<Option<u64>> = std::sync::LazyLock::new(|| {
        let mut system = sysinfo::System::new().ok()?;
        system.refresh_memory();
        let limits = cgroup_memory(Path::new("/proc/self")).into_iter();
        // Thread stacks and the allocator's arenas count against the address space.
        #[cfg(unix)]
        let limits = limits.chain(rlimit::Resource::AS.get_soft().map(|most| most / 2));
        limits.chain([system.total_memory()]).filter(|&bytes| bytes > 0).min()
    });
    *LEAST
}

/// The least memory limit of a process's cgroup and of those above it, in cgroup v1 or v2.
///
/// `sysinfo` gives up on a cgroup without the memory controller, though its parents' limits hold.
fn cgroup_memory(process: &Path) -> Option<u64> {
    let read = |path: &Path| std::fs::read_to_string(path).ok();
    let (groups, mounts) = (read(&process.join("cgroup"))?, read(&process.join("mountinfo"))?);
    let lists = |list: &str, wanted| list.split(',').any(|name| name == wanted);
    let least_in = |mount: &str| {
        let (root, point) = match Vec::from_iter(mount.split(' '))[..] {
            [_, _, _, root, point, ..] => (root, Path::new(point)),
            _ => return None,
        };
        // Version 2 has one hierarchy, which names no controller.
        let (controller, file) = match Vec::from_iter(mount.split_once(" - ")?.1.split(' '))[..] {
            ["cgroup2", ..] => ("", "memory.max"),
            ["cgroup", _, options] if lists(options, "memory") => {
                ("memory", "memory.limit_in_bytes")
            }
            _ => return None,
        };
        let mut groups = groups.lines().filter_map(|line| line.split_once(':')?.1.split_once(':'));
        let (_, group) = groups.find(|(controllers, _)| lists(controllers, controller))?;
        let limit = |group: &Path| read(&point.join(group).join(file))?.trim().parse().ok();
        Path::new(group).strip_prefix(root).ok()?.ancestors().filter_map(limit).min()
    };
    mounts.lines().filter_map(least_in).min()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn the_least_limit_above_a_cgroup_holds_though_it_has_none_of_its_own() {
        for (kind, group, file) in [
            ("cgroup2 cgroup2 rw", "0::/slurm/job/step/task", "memory.max"),
            (
                "cgroup cgroup rw,memory",
                "3:cpu:/\n2:memory:/slurm/job/step/task",
                "memory.limit_in_bytes",
            ),
        ] {
            let folder = tempfile::tempdir().unwrap();
            let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
            fs::create_dir_all(folder.path().join("mount/job/step/task")).unwrap();
            let point = folder.path().join("mount");
            write(
                "mountinfo",
                &format!("30 24 0:26 /slurm {} rw shared:4 - {kind}\n", point.display()),
            );
            write("cgroup", group);
            write(&format!("mount/job/step/{file}"), "max\n");
            assert_eq!(cgroup_memory(folder.path()), None);
            write(&format!("mount/{file}"), "9000\n");
            write(&format!("mount/job/{file}"), "5000\n");
            assert_eq!(cgroup_memory(folder.path()), Some(5000));
        }
    }
}

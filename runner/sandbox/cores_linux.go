package sandbox

import (
	"fmt"
	"math"
	"os"
	"path"
	"runtime"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// UsableCores returns how many programs can run at once without slowing each
// other down: the physical cores in this process's affinity mask, or its
// container's CPU quota if that is less.
func UsableCores() int {
	cores := runtime.NumCPU()
	var allowed unix.CPUSet
	if unix.SchedGetaffinity(0, &allowed) == nil {
		physical := map[string]bool{}
		for cpu, left := 0, allowed.Count(); left > 0; cpu++ {
			if !allowed.IsSet(cpu) {
				continue
			}
			left--
			list := fmt.Sprintf("/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", cpu)
			siblings, err := os.ReadFile(list)
			if err != nil {
				siblings = strconv.AppendInt(nil, int64(cpu), 10)
			}
			physical[strings.TrimSpace(string(siblings))] = true
		}
		cores = len(physical)
	}
	membership, _ := os.ReadFile("/proc/self/cgroup")
	return max(1, min(cores, cpuQuota("/sys/fs/cgroup", string(membership))))
}

// cpuQuota returns the whole CPUs that the tightest enclosing cgroup allows.
func cpuQuota(root, membership string) int {
	least := math.MaxInt
	consider := func(files ...string) {
		var text string
		for _, file := range files {
			data, _ := os.ReadFile(file)
			text += strings.TrimSpace(string(data)) + " "
		}
		var quota, period int
		if n, _ := fmt.Sscan(text, &quota, &period); n == 2 && quota > 0 && period > 0 {
			least = min(least, quota/period)
		}
	}
	for line := range strings.Lines(membership) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) != 3 {
			continue
		}
		for group := path.Join("/", fields[2]); ; group = path.Dir(group) {
			if fields[1] == "" {
				consider(path.Join(root, group, "cpu.max"))
			} else if strings.Contains(","+fields[1]+",", ",cpu,") {
				consider(path.Join(root, "cpu", group, "cpu.cfs_quota_us"),
					path.Join(root, "cpu", group, "cpu.cfs_period_us"))
			}
			if group == "/" {
				break
			}
		}
	}
	return least
}

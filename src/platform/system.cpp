#include "platform/system.hpp"

#include <hwy/targets.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <new>
#include <sstream>

#include "base/memory.hpp"
#include "base/parallel.hpp"
#include "base/tokens.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/names.hpp"
#include "svmtool/resources.hpp"

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace svmtool {
namespace {

constexpr std::size_t kLargePage = 2 * kMebibyte;

bool is_instruction_set_limited = false;

}  // namespace

ControlGroup::ControlGroup() {
  std::ifstream file("/proc/self/cgroup");
  std::getline(file, membership_, '\0');
}

std::vector<std::filesystem::path> ControlGroup::folders(const std::string& controller) const {
  std::vector<std::filesystem::path> found;
  std::istringstream lines(membership_);
  // A line is "id:controllers:/path"; version 2 of control groups leaves the controllers empty.
  for (std::string id, controllers, path;
       std::getline(lines, id, ':') && std::getline(lines, controllers, ':') && std::getline(lines, path);) {
    if (!controllers.empty() && std::ranges::count(split(controllers, ','), controller) == 0) continue;
    for (auto group = std::filesystem::path(path).relative_path();; group = group.parent_path()) {
      found.push_back(root_ / (controllers.empty() ? "" : controller) / group);
      if (group.empty()) break;
    }
  }
  return found;
}

std::size_t ControlGroup::memory() const {
  std::size_t least = SIZE_MAX;
  for (const std::filesystem::path& folder : folders("memory")) {
    for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
      if (std::size_t limit = 0; std::ifstream(folder / name) >> limit) least = std::min(least, limit);
    }
  }
  return least;
}

std::size_t ControlGroup::cores() const {
  std::size_t least = SIZE_MAX;
  for (const std::filesystem::path& folder : folders("cpu")) {
    // The quota is the microseconds of processor time in each period; "max" or -1 for no limit.
    std::int64_t quota = 0;
    std::int64_t period = 0;
    if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
      std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
      std::ifstream(folder / "cpu.cfs_period_us") >> period;
    }
    if (quota > 0 && period > 0) least = std::min<std::size_t>(least, (quota - 1) / period + 1);
  }
  return least;
}

std::size_t default_memory_budget() {
  const auto physical = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  rlimit address_space{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &address_space);
  return std::min<std::size_t>({physical, ControlGroup().memory(), address_space.rlim_cur}) / 2;
}

void with_threads(std::size_t threads, const std::function<void()>& work) {
  limit_threads(threads > 0 ? threads : std::min(thread_count(), ControlGroup().cores()), work);
}

void limit_instruction_set(std::string_view name) {
  if (name != "avx2" && name != "sse4")
    throw UsageError("the instruction set must be avx2 or sse4, not " + in_quotes(name),
                     "check SVMTOOL_MAX_ISA, if that is set");
  is_instruction_set_limited = true;
#ifdef __x86_64__
  // Highway gives better sets lower bits.
  hwy::DisableTargets((name == "avx2" ? HWY_AVX2 : HWY_SSE4) - 1);
#endif
}

bool multiplies_bytes([[maybe_unused]] std::size_t vector_bytes) {
  if (is_instruction_set_limited) return false;
#if defined(__x86_64__)
  if (vector_bytes == 64) return __builtin_cpu_supports("avx512vnni");
  static const bool has_avx_vnni = [] {  // Asking takes microseconds in a virtual machine.
    std::array<unsigned, 4> words{};
    __get_cpuid_count(7, 1, words.data(), &words[1], &words[2], &words[3]);
    return (words[0] & (1U << 4U)) != 0;
  }();
  return has_avx_vnni;
#elif defined(__aarch64__)
  return (::getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0;
#else
  return false;
#endif
}

void detail::prefer_large_pages(void* block, std::size_t bytes) {
  if (std::align(kLargePage, kLargePage, block, bytes) != nullptr)
    ::madvise(block, bytes / kLargePage * kLargePage, MADV_HUGEPAGE);
}

std::shared_ptr<void> reserve_untouched(std::size_t bytes) {
  bytes = (bytes + kLargePage - 1) / kLargePage * kLargePage;
  std::shared_ptr<void> block(std::aligned_alloc(kLargePage, bytes), std::free);
  if (!block) throw std::bad_alloc();
  detail::prefer_large_pages(block.get(), bytes);
  return block;
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::filesystem::path cache_home() {
  if (!environment("XDG_CACHE_HOME").empty()) return environment("XDG_CACHE_HOME");
  return environment("HOME").empty() ? "" : environment("HOME") + "/.cache";
}

}  // namespace svmtool

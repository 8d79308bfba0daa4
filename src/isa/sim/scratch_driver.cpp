// isa/scratch_driver.hpp on the simulator, and the controls of stream_control.hpp.
#include "isa/scratch_driver.hpp"

#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <new>
#include <utility>

#include "stream_control.hpp"

namespace tgblas::isa {
namespace {

constexpr std::align_val_t memory_alignment{256};

struct StreamState {
  std::uint64_t id = 0;
  bool is_busy = false;
  sim::Graph* graph = nullptr;
  std::uint64_t capture_id = 0;
  GraphNode branch = nullptr;  // stands for every node of a chain
};

struct Streams {
  std::mutex mutex;
  std::map<Stream, StreamState> states;
  std::deque<Stream> events;  // each holds the stream that it was last recorded on
  std::deque<char> branches;
  std::uint64_t last_id = 0;
  std::atomic<bool> device_is_full = false;
};

// Never destroyed: the program's static destructors may still launch.
Streams& streams() {
  static auto& instance = *new Streams;
  return instance;
}

template <class Action>
auto with_state(Stream stream, const Action& action) {
  const std::scoped_lock lock(streams().mutex);
  StreamState& state = streams().states[stream];
  if (state.id == 0) state.id = ++streams().last_id;
  return action(state);
}

}  // namespace

// All ones, so that a float read before it is written is NaN.
void* allocate_memory(std::int64_t bytes) {
  if (streams().device_is_full) return nullptr;
  void* const memory = operator new(bytes, memory_alignment, std::nothrow);
  return memory == nullptr ? nullptr : std::memset(memory, 0xff, bytes);
}

void free_memory(void* memory) { operator delete(memory, memory_alignment); }

std::optional<Destination> destination_of(Stream stream) {
  return with_state(stream, [](const StreamState& state) {
    return state.graph != nullptr ? Destination{true, state.capture_id} : Destination{false, state.id};
  });
}

bool record_event(Event& event, Stream stream) {
  const std::scoped_lock lock(streams().mutex);
  if (event == nullptr) event = static_cast<void*>(&streams().events.emplace_back());
  *static_cast<Stream*>(event) = stream;
  return true;
}

bool has_happened(Event event) {
  return with_state(*static_cast<Stream*>(event), [](const StreamState& state) { return !state.is_busy; });
}

GraphNode last_node(Stream stream) {
  return with_state(stream, [](const StreamState& state) { return state.branch; });
}

bool comes_after(Stream stream, GraphNode node) { return last_node(stream) == node; }

bool release_with_graph(Stream stream, std::atomic<bool>& released) {
  return with_state(stream, [&](const StreamState& state) {
    const bool accepts = state.graph != nullptr && !state.graph->refuses_user_objects;
    if (accepts) {
      state.graph->user_objects.push_back(&released);
    } else {
      released = true;
    }
    return accepts;
  });
}

namespace sim {

BusyStream::BusyStream(Stream stream) : stream_(stream) {
  with_state(stream_, [](StreamState& state) { state.is_busy = true; });
}

BusyStream::~BusyStream() {
  with_state(stream_, [](StreamState& state) { state.is_busy = false; });
}

void replace_stream(Stream stream) {
  with_state(stream, [](StreamState& state) { state.id = ++streams().last_id; });
}

Graph::Graph(std::vector<Stream> captured) : streams_(std::move(captured)) {
  // Captures and streams are numbered apart, as in CUDA, so their ids collide.
  static std::atomic<std::uint64_t> last_capture_id = 0;
  const std::uint64_t id = ++last_capture_id;
  for (Stream stream : streams_) {
    with_state(stream, [&](StreamState& state) {
      state.graph = this;
      state.capture_id = id;
    });
    drop_dependencies(stream);
  }
}

Graph::~Graph() {
  end_capture();
  for (std::atomic<bool>* released : user_objects) *released = true;
}

void Graph::drop_dependencies(Stream stream) {
  with_state(stream, [this](StreamState& state) {
    if (state.graph == this) state.branch = &streams().branches.emplace_back();
  });
}

void Graph::end_capture() {
  for (Stream stream : std::exchange(streams_, {})) {
    with_state(stream, [](StreamState& state) { state.graph = nullptr; });
  }
}

FullDevice::FullDevice() { streams().device_is_full = true; }
FullDevice::~FullDevice() { streams().device_is_full = false; }

}  // namespace sim
}  // namespace tgblas::isa

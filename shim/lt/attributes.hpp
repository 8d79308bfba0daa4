// Setting and getting the attributes of our own objects, and reading anybody's.
#pragma once

#include "shim/lt/objects.hpp"
#include "shim/lt/obstacle.hpp"

namespace tgblas::shim::lt {

// These two follow cuBLAS's rules for sizes and null pointers.
MaybeError set_attribute(Kind kind, void* own, int id, const void* value, std::size_t bytes);
MaybeError get_attribute(Kind kind, const void* own, int id, void* value, std::size_t bytes,
                         std::size_t* written);

// The second half of a getter: hands over `from`, or with bytes = 0 only its size.
MaybeError give_value(const void* from, std::size_t from_bytes, void* value, std::size_t bytes,
                      std::size_t* written);

// `object` holds the defaults, and takes all that it has room for.
MaybeObstacle read_object(Kind kind, const void* raw, const CublasLibrary* likely_maker, void* object,
                          std::size_t bytes);

// Reads the descriptors of one call, and keeps the first reason not to serve it: a null or mistaken
// descriptor, or an attribute that is not at its default and that tgblas does not serve or does not know.
class Reader {
 public:
  explicit Reader(const Route& route) : likely_maker_(route.likely_maker()) {}

  template <class Object>
  void read(const char* name, const void* raw, Object& object) {
    const MaybeObstacle found = read_object(Object::kind, raw, likely_maker_, &object, sizeof object);
    if (found && !obstacle_) obstacle_ = of(name, *found);
  }

  [[nodiscard]] const MaybeObstacle& obstacle() const { return obstacle_; }

 private:
  const CublasLibrary* likely_maker_;
  MaybeObstacle obstacle_;
};

}  // namespace tgblas::shim::lt

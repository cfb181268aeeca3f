#include "opaque_type.hpp"

#include <dds/ddsi/ddsi_serdata.h>
#include <dds/ddsi/ddsi_sertype.h>
#include <dds/ddsi/q_radmin.h>

#include <algorithm>
#include <cstring>

// The contracts of these operations are in ddsi_serdata.h and ddsi_sertype.h. Those for keys do
// nothing, and those for loans and shared memory are never asked for.
namespace navmend::ros2 {
namespace {

struct Serialised : ddsi_serdata {
  Serialised(const ddsi_sertype* of_type, ddsi_serdata_kind of_kind, std::size_t of_size)
      : ddsi_serdata(), size(of_size), bytes((of_size + 3) / 4 * 4, '\0') {
    ddsi_serdata_init(this, of_type, of_kind);
    hash = of_type->serdata_basehash;
  }

  std::size_t size;
  std::string bytes;  ///< Cyclone DDS reads on to a multiple of four.
};

const Serialised& serialised(const ddsi_serdata* data) {
  return *static_cast<const Serialised*>(data);
}

/// Fragments come in order, and may overlap.
ddsi_serdata* from_fragments(const ddsi_sertype* type, ddsi_serdata_kind kind,
                             const nn_rdata* fragment, std::size_t size) {
  auto* data = new Serialised(type, kind, size);
  for (; fragment != nullptr; fragment = fragment->nextfrag) {
    const std::size_t end = std::min<std::size_t>(fragment->maxp1, size);
    if (fragment->min >= end) continue;
    std::memcpy(&data->bytes[fragment->min],
                NN_RMSG_PAYLOADOFF(fragment->rmsg, NN_RDATA_PAYLOAD_OFF(fragment)),
                end - fragment->min);
  }
  return data;
}

ddsi_serdata* from_pieces(const ddsi_sertype* type, ddsi_serdata_kind kind,
                          ddsrt_msg_iovlen_t count, const ddsrt_iovec_t* pieces, std::size_t size) {
  auto* data = new Serialised(type, kind, size);
  for (std::size_t piece = 0, at = 0; piece < count && at < size; at += pieces[piece++].iov_len) {
    std::memcpy(&data->bytes[at], pieces[piece].iov_base,
                std::min(pieces[piece].iov_len, size - at));
  }
  return data;
}

/// The key of a type without one: the CDR prefix alone.
ddsi_serdata* empty_key(const ddsi_sertype* type) {
  auto* data = new Serialised(type, SDK_KEY, 4);
  data->bytes[1] = 1;
  return data;
}

ddsi_serdata* from_sample(const ddsi_sertype* type, ddsi_serdata_kind kind, const void* sample) {
  if (kind != SDK_DATA) return empty_key(type);
  const auto& bytes = *static_cast<const std::string*>(sample);
  auto* data = new Serialised(type, kind, bytes.size());
  bytes.copy(data->bytes.data(), bytes.size());
  return data;
}

ddsi_serdata_ops make_data_operations() {
  ddsi_serdata_ops ops{};
  ops.from_ser = from_fragments;
  ops.from_ser_iov = from_pieces;
  ops.from_sample = from_sample;
  ops.get_size = [](auto* data) { return static_cast<std::uint32_t>(serialised(data).size); };
  ops.to_ser = [](auto* data, std::size_t offset, std::size_t size, void* buffer) {
    serialised(data).bytes.copy(static_cast<char*>(buffer), size, offset);
  };
  ops.to_ser_ref = [](auto* data, std::size_t offset, std::size_t size, ddsrt_iovec_t* piece) {
    *piece = {const_cast<char*>(&serialised(data).bytes[offset]), size};
    return ddsi_serdata_ref(data);
  };
  ops.to_ser_unref = [](auto* data, auto* /*piece*/) { ddsi_serdata_unref(data); };
  ops.to_sample = [](auto* data, void* sample, void** /*buffer*/, void* /*limit*/) {
    static_cast<std::string*>(sample)->assign(serialised(data).bytes, 0, serialised(data).size);
    return true;
  };
  ops.free = [](auto* data) { delete &serialised(data); };
  ops.print = [](auto* /*type*/, auto* /*data*/, char* text, std::size_t /*size*/) -> std::size_t {
    *text = '\0';
    return 0;
  };

  ops.eqkey = [](auto* /*a*/, auto* /*b*/) { return true; };
  ops.from_keyhash = [](auto* type, auto* /*hash*/) { return empty_key(type); };
  ops.get_keyhash = [](auto* /*data*/, ddsi_keyhash* hash, bool /*as_md5*/) { *hash = {}; };
  ops.to_untyped = [](auto* data) {
    ddsi_serdata* key = empty_key(data->type);
    key->type = nullptr;
    return key;
  };
  ops.untyped_to_sample = [](auto*, auto*, void*, void**, void*) { return true; };
  return ops;
}

ddsi_sertype_ops make_type_operations() {
  ddsi_sertype_ops ops{};
  ops.version = ddsi_sertype_v0;
  ops.free = [](ddsi_sertype* type) {
    ddsi_sertype_fini(type);
    delete type;
  };
  ops.zero_samples = [](auto* /*type*/, void* /*samples*/, std::size_t /*count*/) {};
  ops.free_samples = [](auto* /*type*/, void** /*samples*/, std::size_t, dds_free_op_t) {};
  ops.equal = [](auto* /*a*/, auto* /*b*/) { return true; };
  ops.hash = [](auto* /*type*/) -> std::uint32_t { return 0; };
  return ops;
}

}  // namespace

dds_entity_t create_opaque_topic(dds_entity_t participant, const std::string& topic,
                                 const std::string& type) {
  static const ddsi_serdata_ops data_operations = make_data_operations();
  static const ddsi_sertype_ops type_operations = make_type_operations();
  auto* described = new ddsi_sertype();
  ddsi_sertype_init_flags(described, type.c_str(), &type_operations, &data_operations,
                          DDSI_SERTYPE_FLAG_TOPICKIND_NO_KEY);
  const dds_entity_t made =
      dds_create_topic_sertype(participant, topic.c_str(), &described, nullptr, nullptr, nullptr);
  if (made < 0) ddsi_sertype_free(described);
  return made;
}

}  // namespace navmend::ros2

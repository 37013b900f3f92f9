#include "gl/buffer.h"

#include <algorithm>

#include "core/error.h"
#include "gl/device.h"
#include "gl/huge_pages.h"

namespace lucida::gl {

void Buffer::bindForTransfer(GLenum target) const {
    writes_.awaitBefore(GL_BUFFER_UPDATE_BARRIER_BIT);
    glBindBuffer(target, id());
}

void Buffer::allocate(size_t bytes, GLenum usage) {
    bindForTransfer(GL_COPY_WRITE_BUFFER);
    glBufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(bytes), nullptr, usage);
    size_ = bytes;
    // A software driver maps its own storage. Rays read that at random, and a fifth of their time goes to page walks.
    if (bytes < (4 << 20) || !currentDevice().isSoftware) return;
    if (void* memory = glMapBuffer(GL_COPY_WRITE_BUFFER, GL_WRITE_ONLY)) {
        adviseHugePages(memory, bytes);
        glUnmapBuffer(GL_COPY_WRITE_BUFFER);
    }
}

void Buffer::clear() {
    bindForTransfer(GL_COPY_WRITE_BUFFER);
    glClearBufferData(GL_COPY_WRITE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
}

void Buffer::write(size_t offset, std::span<const std::byte> bytes) {
    if (bytes.empty()) return;
    bindForTransfer(GL_COPY_WRITE_BUFFER);
    glBufferSubData(GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(offset), static_cast<GLsizeiptr>(bytes.size()),
                    bytes.data());
}

void Buffer::copyFrom(const Buffer& source, size_t bytes, size_t from, size_t to) {
    if (bytes == 0) return;
    source.bindForTransfer(GL_COPY_READ_BUFFER);
    bindForTransfer(GL_COPY_WRITE_BUFFER);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(from),
                        static_cast<GLintptr>(to), static_cast<GLsizeiptr>(bytes));
}

void Buffer::read(std::span<std::byte> bytes) const {
    bindForTransfer(GL_COPY_READ_BUFFER);
    glGetBufferSubData(GL_COPY_READ_BUFFER, 0, static_cast<GLsizeiptr>(bytes.size()), bytes.data());
}

Table::Table(std::string_view name, GLenum format) : name_(name), format_(format) {
    reserve(0);
}

void Table::reserve(size_t bytes, size_t kept) {
    constexpr size_t slack = 1 << 16;  // lets a tail grow a little without a copy, and no table is ever empty
    if (bytes < buffer_.size() && buffer_.size() <= 2 * bytes + slack) return;

    // Drivers keep a buffer's size in 32 bits, some of them signed.
    const size_t most =
        std::min<size_t>(currentDevice().tableTexels * (format_ == GL_R32UI ? 4 : 16), (1ULL << 31) - 16);
    if (bytes > most)
        throw Error("the scene's {} need {} MiB, and this device holds at most {} MiB of them", name_, bytes >> 20,
                    most >> 20);
    Buffer grown;
    grown.allocate(std::min((bytes + slack) / 16 * 16, most));
    checkErrors(fmt::format("making room for the scene's {}", name_));
    grown.copyFrom(buffer_, kept);
    buffer_ = std::move(grown);
    glBindTexture(GL_TEXTURE_BUFFER, id());
    glTexBuffer(GL_TEXTURE_BUFFER, format_, buffer_.id());
}

}  // namespace lucida::gl

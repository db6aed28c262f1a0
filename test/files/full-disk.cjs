// Preloaded into the server: a file in a folder named "full-disk" gets one write, then ENOSPC.
const fs = process.getBuiltinModule('node:fs');

const writesLeft = new Map();
const { open } = fs;
fs.open = (path, ...rest) => {
  const done = rest.pop();
  open(path, ...rest, (error, fd) => {
    writesLeft.set(fd, String(path).includes('full-disk') ? 1 : Infinity);
    done(error, fd);
  });
};

for (const syscall of ['write', 'writev']) {
  const real = fs[syscall];
  fs[syscall] = (fd, ...rest) => {
    const left = writesLeft.get(fd) ?? Infinity;
    if (left === 0) return rest.pop()(Object.assign(new Error('ENOSPC'), { code: 'ENOSPC', syscall }));
    writesLeft.set(fd, left - 1);
    real(fd, ...rest);
  };
}

import { existsSync, readFileSync } from 'node:fs'

const rowsOf = (table: string): string[] =>
  existsSync(table) ? readFileSync(table, 'utf8').trim().split('\n').slice(1) : []

/** The machine's Unix sockets that have a name. An abstract one starts with "@". */
export function unixSockets(): { path: string; inode: number }[] {
  return rowsOf('/proc/net/unix').flatMap((row) => {
    const [, inode, path] = /^(?:\S+ +){6}(\d+) (.+)$/.exec(row) ?? []
    return path ? [{ path, inode: Number(inode) }] : []
  })
}

/** The inodes of the sockets that listen on a TCP port, at any address. */
export function listenersOn(port: number): number[] {
  const hex = port.toString(16).toUpperCase().padStart(4, '0')
  return [...rowsOf('/proc/net/tcp'), ...rowsOf('/proc/net/tcp6')].flatMap((row) => {
    if (!row.includes(`:${hex} `)) return []
    const [, local = '', , state, , , , , , inode] = row.trim().split(/ +/)
    return state === '0A' && local.endsWith(hex) ? [Number(inode)] : []
  })
}

import { api, unwrap } from '../../api/client'
import { hasStatus } from '../../api/errors'
import { asBody } from '../../api/files'
import { largestPiece, smallestPiece } from '../../uploads/send'

/** Sends a backup in pieces, which shrink until a proxy lets them through. It gives the backup's name in the list. */
export async function uploadBackup(file: File): Promise<string | undefined> {
  let name: string | undefined
  let offset = 0
  let pieceBytes = largestPiece
  do {
    const piece = file.slice(offset, offset + pieceBytes)
    const params = { query: { size_bytes: file.size, name, offset } }
    try {
      const body = asBody(piece, 'application/octet-stream')
      name = (await unwrap(api.POST('/api/v1/backup-uploads', { params, ...body }))).name
      offset += piece.size
    } catch (error) {
      // Some proxies hang up on a request that is too large, and say nothing.
      const mayBeCapped = hasStatus(error, 413) || hasStatus(error, 0)
      if (!mayBeCapped || piece.size <= smallestPiece) throw error
      pieceBytes = Math.max(Math.floor(piece.size / 4), smallestPiece)
    }
  } while (offset < file.size)
  return name
}

import { packageFile, writeText } from '../harness/system/files.ts'
import { generatedFiles } from './generated-files.ts'

for (const [path, text] of Object.entries(generatedFiles())) await writeText(packageFile(path), text)

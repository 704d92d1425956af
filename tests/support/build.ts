import { execSync } from 'node:child_process'

/** Child processes run the built files, so every test run starts with a build. */
export default function build() {
  execSync('npm run --silent build', { stdio: 'inherit' })
}

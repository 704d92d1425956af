import { stringify } from 'yaml'

export interface Cluster {
  /** The image that holds the project and skillgate. */
  image: string
  runners: number
  /** What makes that image serve the front. */
  frontCommand: string[]
}

export const archiveName = 'archive.tar'
export const resourceName = 'skillgate-load'

/** A TestRun for k6-operator. The front is a sidecar of each runner, so it stays on loopback there too. */
export function testRunManifest({ image, runners, frontCommand }: Cluster): string {
  const noUsageReport = [{ name: 'K6_NO_USAGE_REPORT', value: 'true' }]
  const testRun = {
    apiVersion: 'k6.io/v1alpha1',
    kind: 'TestRun',
    metadata: { name: resourceName },
    spec: {
      parallelism: runners,
      script: { configMap: { name: resourceName, file: archiveName } },
      // Left out, the initializer would get the runner's sidecar too.
      initializer: { env: noUsageReport },
      runner: {
        env: noUsageReport,
        initContainers: [{ name: 'front', image, command: frontCommand, restartPolicy: 'Always' }],
      },
    },
  }
  // Kubernetes reads YAML 1.1, in which a bare word such as "on" is no string.
  return stringify(testRun, { aliasDuplicateObjects: false, schema: 'yaml-1.1' })
}

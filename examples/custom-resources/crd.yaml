# After a change here: pulumi-k8s generate crd.yaml --package crds
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: backups.archive.example.com
spec:
  group: archive.example.com
  scope: Namespaced
  names: {kind: Backup, plural: backups}
  conversion: {strategy: None}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema: &schema
        openAPIV3Schema:
          description: Copies some volumes to a bucket, on a schedule.
          type: object
          required: [spec]
          properties:
            spec:
              description: What to copy, when, and where to.
              type: object
              required: [schedule, bucketURL]
              properties:
                schedule:
                  description: How often to make a copy.
                  type: string
                  enum: [Hourly, Daily, Weekly]
                bucketURL:
                  description: Where the copies go.
                  type: string
                  pattern: ^s3://
                keepLast:
                  description: How many copies to keep. Without it, all are kept.
                  type: integer
                  minimum: 1
                selector:
                  description: The PersistentVolumeClaims to copy.
                  type: object
                  properties:
                    matchLabels:
                      description: The labels that a claim must have.
                      type: object
                      additionalProperties: {type: string}
            status:
              description: What the operator last reported.
              type: object
              properties:
                lastCopyTime:
                  description: When the last copy was finished.
                  type: string
                  format: date-time
    - name: v1beta1
      served: true
      storage: false
      subresources: {status: {}}
      schema: *schema

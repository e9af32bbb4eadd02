# Valid objects that, with everyday.yaml, hold every required field and enum that the tests' API server has.
apiVersion: v1
kind: Pod
metadata:
  name: everything
  ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: owner, uid: "1", controller: true}]
spec:
  os: {name: linux}
  hostUsers: false
  restartPolicy: Never
  preemptionPolicy: PreemptLowerPriority
  hostAliases: [{ip: 192.0.2.1, hostnames: [db]}]
  dnsPolicy: None
  dnsConfig: {nameservers: [192.0.2.53], options: [{name: ndots, value: "2"}]}
  readinessGates: [{conditionType: example.com/ready}]
  schedulingGates: [{name: example.com/wait}]
  resourceClaims: [{name: gpu, resourceClaimName: gpu}]
  topologySpreadConstraints:
  - {maxSkew: 1, minDomains: 2, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, nodeAffinityPolicy: Honor, nodeTaintsPolicy: Ignore}
  affinity:
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: a, operator: Exists}]}}]
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, namespaces: [default]}]
  securityContext:
    fsGroupChangePolicy: Always
    supplementalGroupsPolicy: Strict
    supplementalGroups: [5]
    appArmorProfile: {type: Localhost, localhostProfile: mine}
    sysctls: [{name: net.ipv4.tcp_syncookies, value: "1"}]
  initContainers: [{name: sidecar, image: a, restartPolicy: Always, readinessProbe: {exec: {command: [ok]}}}]
  containers:
  - name: app
    image: app
    terminationMessagePolicy: File
    restartPolicy: Never
    restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [42]}}]
    resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]
    resources: {claims: [{name: gpu}]}
    securityContext: {procMount: Unmasked}
    lifecycle: {stopSignal: SIGTERM, preStop: {sleep: {seconds: 5}}, postStart: {httpGet: {port: 80, httpHeaders: [{name: X-A, value: b}]}}}
    envFrom: [{prefix: A_, secretRef: {name: a}}]
    env:
    - {name: A, valueFrom: {configMapKeyRef: {name: a, key: a}}}
    - {name: B, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
    - {name: C, valueFrom: {fileKeyRef: {volumeName: scratch, path: env, key: C}}}
    volumeMounts: [{name: scratch, mountPath: /a, mountPropagation: None}]
  volumes: [{name: scratch, emptyDir: {}}]
---
apiVersion: v1
kind: PodTemplate
metadata: {name: volumes}
template:
  spec:
    containers: [{name: app, image: app, volumeDevices: [{name: claim, devicePath: /dev/a}]}]
    volumes:
    - name: claim
      ephemeral:
        volumeClaimTemplate:
          spec:
            accessModes: [ReadWriteOnce]
            resources: {requests: {storage: 1Gi}}
            dataSource: {kind: PersistentVolumeClaim, name: a}
            dataSourceRef: {kind: PersistentVolumeClaim, name: a}
    - {name: a, awsElasticBlockStore: {volumeID: a}}
    - {name: b, azureDisk: {diskName: a, diskURI: "https://a.blob.core.windows.net/a/a.vhd", cachingMode: None, kind: Shared}}
    - {name: c, azureFile: {secretName: a, shareName: a}}
    - {name: d, cephfs: {monitors: [a]}}
    - {name: e, cinder: {volumeID: a}}
    - {name: f, csi: {driver: a}}
    - {name: g, downwardAPI: {items: [{path: a, fieldRef: {fieldPath: "metadata.labels['a']"}}]}}
    - {name: h, flexVolume: {driver: a}}
    - {name: i, gcePersistentDisk: {pdName: a}}
    - {name: j, gitRepo: {repository: a}}
    - {name: k, glusterfs: {endpoints: a, path: a}}
    - {name: l, iscsi: {iqn: "iqn.2001-04.com.example:a", lun: 1, targetPortal: a}}
    - {name: m, photonPersistentDisk: {pdID: a}}
    - {name: "n", portworxVolume: {volumeID: a}}
    - {name: o, quobyte: {registry: "a:1", volume: a}}
    - {name: p, rbd: {image: a, monitors: [a]}}
    - {name: q, scaleIO: {gateway: a, system: a, volumeName: a, secretRef: {name: a}}}
    - {name: r, vsphereVolume: {volumePath: a}}
    - {name: s, image: {reference: a, pullPolicy: Always}}
    - name: t
      projected:
        sources:
        - clusterTrustBundle: {name: a, path: a}
        - serviceAccountToken: {path: b, expirationSeconds: 3600}
        - podCertificate: {signerName: example.com/a, keyType: ED25519, credentialBundlePath: c}
        - configMap: {name: a}
        - secret: {name: a}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: volume-1}
spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], azureFile: {secretName: a, shareName: a}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: volume-2}
spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], cephfs: {monitors: [a]}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: volume-3}
spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], cinder: {volumeID: a}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: volume-4}
spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], csi: {driver: a, volumeHandle: a}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: volume-5}
spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], flexVolume: {driver: a}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: volume-6}
spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], glusterfs: {endpoints: a, path: a}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: volume-7}
spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], iscsi: {iqn: "iqn.2001-04.com.example:a", lun: 1, targetPortal: a}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: volume-8}
spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], rbd: {image: a, monitors: [a]}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: volume-9}
spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], scaleIO: {gateway: a, system: a, volumeName: a, secretRef: {name: a}}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: local}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  volumeMode: Block
  local: {path: /dev/a}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}]}}
---
apiVersion: v1
kind: Service
metadata: {name: families}
spec:
  type: NodePort
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  internalTrafficPolicy: Local
  externalIPs: [192.0.2.1]
  ports: [{port: 80, appProtocol: http}]
---
apiVersion: v1
kind: Node
metadata: {name: node}
spec:
  podCIDRs: [10.0.0.0/24]
  taints: [{key: a, value: b, effect: NoSchedule, timeAdded: "2030-01-31T12:00:00Z"}]
  configSource: {configMap: {name: a, namespace: a, kubeletConfigKey: a}}
---
apiVersion: v1
kind: Event
metadata: {name: event, namespace: default}
involvedObject: {kind: Node, name: node}
---
apiVersion: events.k8s.io/v1
kind: Event
metadata: {name: event}
eventTime: "2030-01-31T12:00:00.000000Z"
series: {count: 2, lastObservedTime: "2030-01-31T12:00:00.000000Z"}
type: Normal
action: Test
reason: Test
reportingController: example.com/test
reportingInstance: test
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: scoped}
spec: {hard: {pods: 1}, scopes: [BestEffort], scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [a]}]}}
---
apiVersion: apps/v1
kind: ControllerRevision
metadata: {name: revision}
revision: 1
data: {a: b}
---
apiVersion: batch/v1
kind: Job
metadata: {name: policies}
spec:
  completions: 2
  completionMode: Indexed
  podReplacementPolicy: Failed
  successPolicy: {rules: [{succeededCount: 1}]}
  podFailurePolicy:
    rules:
    - {action: FailJob, onExitCodes: {operator: In, values: [1]}}
    - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
  template: {spec: {restartPolicy: Never, containers: [{name: run, image: busybox}]}}
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: first}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 3, targetCPUUtilizationPercentage: 50}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: metrics}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 3
  metrics:
  - {type: ContainerResource, containerResource: {container: a, name: cpu, target: {type: Utilization, averageUtilization: 1}}}
  - {type: External, external: {metric: {name: a}, target: {type: Value, value: 1}}}
  - {type: Pods, pods: {metric: {name: a, selector: {matchLabels: {a: b}}}, target: {type: AverageValue, averageValue: 1}}}
  - {type: Object, object: {describedObject: {apiVersion: v1, kind: Service, name: a}, metric: {name: a}, target: {type: Value, value: 1}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: unhealthy}
spec: {maxUnavailable: 1, unhealthyPodEvictionPolicy: AlwaysAllow}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: gathered}
aggregationRule: {clusterRoleSelectors: [{matchLabels: {a: b}}]}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: hinted}
addressType: IPv6
endpoints: [{addresses: ["2001:db8::1"], hostname: a, nodeName: a, hints: {forNodes: [{name: a}], forZones: [{name: a}]}}]
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: tuned}
spec: {controller: example.com/a, parameters: {kind: Tuning, name: a}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: fallback}
spec: {defaultBackend: {resource: {kind: Bucket, name: a}}}
---
apiVersion: networking.k8s.io/v1
kind: IPAddress
metadata: {name: 192.0.2.9}
spec: {parentRef: {resource: services, name: a}}
---
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata: {name: more}
spec: {cidrs: [10.97.0.0/24]}
---
apiVersion: coordination.k8s.io/v1beta1
kind: LeaseCandidate
metadata: {name: candidate}
spec: {leaseName: a, binaryVersion: 1.34.0, emulationVersion: 1.34.0, strategy: OldestEmulationVersion}
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: request}
spec:
  signerName: example.com/a
  usages: [client auth]
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHT01FSUNBUUF3RHpFTk1Bc0dBMVVFQXd3RWRHVnpkREFxTUFVR0F5dGxjQU1oQUM1OWEwT0t6dE1zdkcyVAp2bnRrc25OZTVmRjV6VW5TaE9mWWlrSlQ3UGVpb0FBd0JRWURLMlZ3QTBFQUljU1ladzRrOTVvR3Q3TDJvRFA5CnFOd0JBV0NqNTdocXFYUmJmT1NIajMvWlZHdys3WVNXYVlkM1lQQWp1VEhzTU1kVk1aZThlZjdMUTVhYWZiUEUKQ0E9PQotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
---
apiVersion: certificates.k8s.io/v1beta1
kind: ClusterTrustBundle
metadata: {name: bundle}
spec:
  trustBundle: |
    -----BEGIN CERTIFICATE-----
    MIIBNDCB56ADAgECAhR7MxgHGREMVyVwl7EYdaUqVSP/kzAFBgMrZXAwDzENMAsG
    A1UEAwwEdGVzdDAgFw0yNjEyMjUwNDE4MzdaGA8yMTI2MTIwMTA0MTgzN1owDzEN
    MAsGA1UEAwwEdGVzdDAqMAUGAytlcAMhAANndDh7I1XX9dn12P3RPKZBx2zBKik3
    gv8HpjLhkBt6o1MwUTAdBgNVHQ4EFgQUuAc11r6wiAmekW87C6W21KUvx4wwHwYD
    VR0jBBgwFoAUuAc11r6wiAmekW87C6W21KUvx4wwDwYDVR0TAQH/BAUwAwEB/zAF
    BgMrZXADQQAgiQPNtrofuY2+LdGantVijhUPy3j4ILKpBaAtXqe7RQFJpb6mN0Lm
    bgC0C/cB9r+4FBV06/dv/Ud9MNKFqSIP
    -----END CERTIFICATE-----
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: zoned}
provisioner: a
allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [a]}]}]
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: tokens}
spec: {tokenRequests: [{audience: a}]}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node}
spec: {drivers: [{name: a, nodeID: a}]}
---
apiVersion: storage.k8s.io/v1
kind: CSIStorageCapacity
metadata: {name: capacity}
storageClassName: a
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: attachment}
spec: {attacher: a, nodeName: a, source: {persistentVolumeName: a}}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttributesClass
metadata: {name: attributes}
driverName: a
parameters: {a: b}
---
apiVersion: storagemigration.k8s.io/v1alpha1
kind: StorageVersionMigration
metadata: {name: migration}
spec: {resource: {version: v1, resource: secrets}}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: flow}
spec:
  priorityLevelConfiguration: {name: a}
  distinguisherMethod: {type: ByUser}
  rules:
  - subjects:
    - {kind: User, user: {name: a}}
    - {kind: Group, group: {name: a}}
    - {kind: ServiceAccount, serviceAccount: {name: a, namespace: a}}
    resourceRules: [{apiGroups: [""], resources: [pods], verbs: [get], clusterScope: true}]
    nonResourceRules: [{nonResourceURLs: [/a], verbs: [get]}]
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: level}
spec: {type: Limited, limited: {limitResponse: {type: Reject}}}
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: class}
spec: {selectors: [{cel: {expression: "true"}}], config: [{opaque: {driver: a.example.com, parameters: {a: b}}}]}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: claim}
spec:
  devices:
    requests:
    - {name: a, exactly: {deviceClassName: a, tolerations: [{key: a, operator: Exists, effect: NoSchedule}]}}
    - {name: b, firstAvailable: [{name: a, deviceClassName: a}]}
---
apiVersion: resource.k8s.io/v1beta1
kind: ResourceClaimTemplate
metadata: {name: template}
spec: {spec: {devices: {requests: [{name: a, deviceClassName: a}]}}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: slice}
spec:
  driver: a.example.com
  nodeName: a
  pool: {name: a, generation: 1, resourceSliceCount: 1}
  sharedCounters: [{name: a, counters: {memory: {value: 8Gi}}}]
  devices:
  - name: a
    allowMultipleAllocations: true
    capacity: {memory: {value: 8Gi, requestPolicy: {default: 1Gi, validRange: {min: 1Gi}}}, cores: {value: 2}}
    consumesCounters: [{counterSet: a, counters: {memory: {value: 1Gi}}}]
    taints: [{key: a, effect: NoSchedule}]
---
apiVersion: resource.k8s.io/v1alpha3
kind: DeviceTaintRule
metadata: {name: rule}
spec: {taint: {key: a, effect: NoExecute}}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.example.com}
spec: {group: example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 10}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: change}
webhooks:
- name: change.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: Fail
  matchPolicy: Exact
  reinvocationPolicy: Never
  matchConditions: [{name: a, expression: "true"}]
  clientConfig: {service: {name: change, namespace: default}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: exact}
webhooks:
- {name: a.example.com, admissionReviewVersions: [v1], sideEffects: None, matchPolicy: Exact, clientConfig: {service: {name: a, namespace: a}}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: policy}
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Exact
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  variables: [{name: a, expression: "1"}]
  validations: [{expression: "true"}]
  auditAnnotations: [{key: a, valueExpression: "'a'"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: binding}
spec: {policyName: policy, validationActions: [Deny], paramRef: {name: a, parameterNotFoundAction: Deny}}
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: {name: policy}
spec:
  failurePolicy: Fail
  reinvocationPolicy: Never
  matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}
  mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{}"}}]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Gadget, listKind: GadgetList, plural: gadgets, singular: gadget, categories: [all]}
  conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: a}}}}
  versions:
  - name: v1
    served: true
    storage: true
    additionalPrinterColumns: [{name: Colour, type: string, jsonPath: .colour}]
    selectableFields: [{jsonPath: .colour}]
    subresources: {scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}}
    schema:
      openAPIV3Schema:
        type: object
        properties: {colour: {type: string, x-kubernetes-validations: [{rule: "true", reason: FieldValueInvalid}]}}
  - {name: v2, served: false, storage: false, schema: {openAPIV3Schema: {type: object}}}
---
apiVersion: admissionregistration.k8s.io/v1alpha1
kind: MutatingAdmissionPolicyBinding
metadata: {name: binding}
spec: {policyName: policy, paramRef: {name: a, parameterNotFoundAction: Deny}}

# Stands in for the cluster in `pulumi-k8s render --existing existing.yaml`, and in the unit test.
apiVersion: v1
kind: Service
metadata:
  name: shared-cache
  namespace: shop
spec:
  ports:
    - port: 7000
